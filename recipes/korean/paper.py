"""Rebuild the small `paper` model, whose steps the notebooks show.

python recipes/korean/paper.py --out korean_parser/models/paper-demo
"""

import argparse
from dataclasses import replace

from sources import treebanks

import korean_parser

# The preset with half its embeddings and encoder, so that it takes little room in the wheel.
SETTINGS = replace(
    korean_parser.PAPER,
    embedding_width=32,
    encoder_units=64,
    max_new_features=3000,
    dropout=0.2,
    schedule=korean_parser.Schedule(32, learning_rate=6e-3, weight_decay=0.05),
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", required=True)
    out = parser.parse_args().out
    train, dev, _ = treebanks()
    korean_parser.train(train["ud"], dev["ud"], out=out, preset=SETTINGS)
