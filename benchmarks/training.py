"""The CPU time and accuracy of training a preset on GSD, and the memory of a large treebank.

python benchmarks/training.py time [PRESET]
python benchmarks/training.py memory [PRESET]
"""

import resource
import sys
import tempfile
import time
from pathlib import Path

import korean_parser
from parsing_core.corpora import fetch

LARGE = 150_000  # sentences


def time_training(preset: str = "paper") -> None:
    parser = korean_parser.train("ud-korean-gsd", "ud-korean-gsd", preset=preset)
    print(f"{time.process_time():.0f} CPU seconds")
    for part in ("dev", "test"):
        scores = korean_parser.evaluate(f"ud-korean-gsd:{part}", parser)
        print(f"{part}: UAS {scores.uas:.2f}, LAS {scores.las:.2f}")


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
    {"time": time_training, "memory": memory_before_the_first_step}[sys.argv[1]](*sys.argv[2:])
