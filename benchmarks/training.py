"""The CPU time and accuracy of training a preset on GSD, and the memory of a large treebank.

python benchmarks/training.py time [PRESET [SEED]]
python benchmarks/training.py peer PYTHON
python benchmarks/training.py memory [PRESET]
"""

import json
import resource
import sys
import tempfile
import time
from dataclasses import asdict
from pathlib import Path

import numpy as np
from harness import HERE, measure

import korean_parser
from parsing_core.corpora import fetch

LARGE = 150_000  # sentences


def time_training(preset: str = "paper", seed: str = "0") -> None:
    parser = korean_parser.train("ud-korean-gsd", "ud-korean-gsd", preset=preset, seed=int(seed))
    print(f"{time.process_time():.0f} CPU seconds")
    for part in ("dev", "test"):
        scores = korean_parser.evaluate(f"ud-korean-gsd:{part}", parser)
        print(f"{part}: UAS {scores.uas:.2f}, LAS {scores.las:.2f} ({scores.las_full:.2f})")


def beside_pytorch(peers_python: str) -> None:
    """Words a second in the third epoch of `paper`. Run it on one core."""
    from parsing_core.training import Examples

    train, schedule = korean_parser.read_treebank("ud-korean-gsd"), korean_parser.PAPER.schedule
    parser = korean_parser.train(train, train[:1], preset="paper", epochs=3, progress=False)
    examples = Examples(parser, parser.decoder, train, schedule)
    facts = {"sizes": parser.features.sizes, "labels": len(parser.scheme.labels), "epochs": 3}
    facts |= {"settings": asdict(parser.settings), "steps": examples.steps}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "network.json").write_text(json.dumps(facts))
        for number, (inputs, targets) in enumerate(examples.epoch([0, 0])):
            np.savez(Path(folder, str(number)), **inputs, **targets)
        peer = measure([peers_python, HERE / "training_torch.py", folder])
    for name, epoch in {"ours": parser.history[-1], "PyTorch": peer}.items():
        print(f"{name}: {sum(map(len, train)) / epoch['seconds']:,.0f} words/s")


def memory_before_the_first_step(preset: str = "paper") -> None:
    import keras

    def stop(logs: object) -> None:
        print(f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000:,.0f} MB")
        sys.exit()

    blocks = fetch("ud-korean-kaist", "train").read_text("utf-8").strip().split("\n\n")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.conllu")
        with path.open("w", encoding="utf-8") as file:
            file.writelines(blocks[i % len(blocks)] + "\n\n" for i in range(LARGE))
        stopping = keras.callbacks.LambdaCallback(on_train_begin=stop)
        korean_parser.train(path, preset=preset, callbacks=[stopping])


if __name__ == "__main__":
    jobs = {"time": time_training, "peer": beside_pytorch, "memory": memory_before_the_first_step}
    jobs[sys.argv[1]](*sys.argv[2:])
