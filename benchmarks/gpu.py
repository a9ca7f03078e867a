"""Train both papers' models on the GPU and on the CPU, compare the two, and time an epoch.

    python benchmarks/gpu.py                      # on Colab: !python benchmarks/gpu.py
    KERAS_BACKEND=jax python benchmarks/gpu.py

Each device gets a process of its own. The CPU's process also opens the weights that the other one
trained, and the two must give the same scores. Without a GPU, both processes use the CPU.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import khasi_chunker
import korean_parser
from parsing_core.runtime.network import require_keras

MODELS = {
    "Korean parser": (korean_parser, "ud-korean-gsd", "decoder"),
    "Khasi chunker": (khasi_chunker, "khasi-news", "tagger"),
}
TOLERANCE = 0.02  # between probabilities; a GPU may multiply with 10 bits of precision


def probabilities(analyser, method: str, sentences: list) -> np.ndarray:
    """Everything that the Keras network gives for these sentences, under teacher forcing."""
    from parsing_core.batching import softmax
    from parsing_core.training import Examples

    examples = Examples(analyser, getattr(analyser, method), sentences, analyser.settings.schedule)
    inputs, targets = next(examples.epoch([0]))
    scores = analyser.model.predict_on_batch(inputs)
    return np.concatenate(
        [softmax(scores[name])[ids >= 0].ravel() for name, ids in targets.items()]
    )


def work(folder: Path, side: str, epochs: int) -> None:
    require_keras()
    import keras

    place = str(keras.ops.square(keras.ops.ones(2)).device)
    found = {"device": f"{keras.backend.backend()} on {place}"}
    for name, (package, corpus, method) in MODELS.items():
        splits = package.read_splits(corpus).sample(10_000, 100)
        model = package.train(splits.train, splits.dev, preset="paper", epochs=epochs)
        if side == "first":
            model.save(folder / name)
        shared = model if side == "first" else package.load(folder / name)
        found[name] = {
            "seconds": [logs["seconds"] for logs in model.history],
            "dev": max(logs["dev_score"] for logs in model.history),
            "probabilities": probabilities(shared, method, splits.dev).tolist(),
        }
    (folder / f"{side}.json").write_text(json.dumps(found))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--worker", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.worker:
        work(Path(args.worker[0]), args.worker[1], args.epochs)
        return

    results = []
    without_gpu = {"CUDA_VISIBLE_DEVICES": "-1", "JAX_PLATFORMS": "cpu"}
    with tempfile.TemporaryDirectory() as folder:
        for side, variables in {"first": {}, "second": without_gpu}.items():
            command = [
                sys.executable,
                __file__,
                f"--epochs={args.epochs}",
                "--worker",
                folder,
                side,
            ]
            subprocess.run(command, env=os.environ | variables, check=True)
            results.append(json.loads(Path(folder, f"{side}.json").read_text()))

    if results[0]["device"] == results[1]["device"]:
        print("No GPU was found, so this compares the CPU with itself.")
    gaps = []
    for name in MODELS:
        for result in results:
            seconds, dev = result[name]["seconds"], result[name]["dev"]
            times = f"first epoch {seconds[0]:.1f} s, last {seconds[-1]:.1f} s"
            print(f"{name}, {result['device']}: {times}, dev {dev:.2f}")
        first, second = (np.array(result[name]["probabilities"]) for result in results)
        gaps.append(np.abs(first - second).max())
        print(f"{name}: on the same weights, probabilities differ by {gaps[-1]:.1g} at most")
    if not all(gap <= TOLERANCE for gap in gaps):
        sys.exit(f"The devices disagree by more than {TOLERANCE}.")


if __name__ == "__main__":
    main()
