"""Turn the trained models into the shipped ones: quantised, calibrated, and with their origin."""

import hashlib
import subprocess
import tempfile
from itertools import islice
from pathlib import Path

import keras
import numpy as np
import segmenter
from quantising import quantised, round_weights
from sources import FILES, SEED, treebanks

import korean_parser
from korean_parser.best.decoding import LIKELIEST
from parsing_core.corpora import fetch
from parsing_core.files.writing import write_text
from parsing_core.runtime import saving
from parsing_core.runtime.network import Network

EXPORT = "network.onnx"
TREEBANKS = {"ud-korean-gsd": "train", "ud-korean-kaist": "train", "klue-dp": "first-1000"}


def note_commit(work: Path) -> None:
    """A run that is resumed may span several commits, so each one is kept."""
    command = ["git", "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
    commit = subprocess.check_output(command, cwd=Path(__file__).parent, text=True).strip()
    path = work / "commits.txt"
    earlier = path.read_text().split() if path.exists() else []
    write_text(path, "\n".join(dict.fromkeys([*earlier, commit])) + "\n")


def origin(data: Path, work: Path) -> saving.Description:
    files = {name: data / name for name, _ in FILES.values()}
    files |= {f"{name}:{part}": fetch(name, part) for name, part in TREEBANKS.items()}
    hashes = {name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in files.items()}
    return {"commits": (work / "commits.txt").read_text().split(), "seed": SEED, "sha256": hashes}


def ship(data: Path, work: Path, out: Path) -> None:
    made_by = {"made_by": origin(data, work)}
    network = _segmenter(data, work)
    saving.save(out / "shared" / "segmenter", made_by, network)
    for name in ("ud", "sejong", "paper-demo"):
        parser = _parser(name, work)
        saving.save(out / name, parser.description() | made_by, parser.network)


def _segmenter(data: Path, work: Path) -> Network:
    files = _rounded_files(
        Network("korean_parser", model=keras.saving.load_model(work / segmenter.RESULT))
    )
    samples = (inputs for inputs, _ in islice(segmenter.batches(data, work, SEED), 20))
    files[EXPORT] = quantised(files[EXPORT], samples, every_step=True)
    return Network("korean_parser", files=files)


def _parser(name: str, work: Path) -> korean_parser.Parser:
    parser, (train, dev, _) = korean_parser.load(work / name), treebanks()
    task = "sejong" if name == "sejong" else "ud"
    files = _rounded_files(parser.network)
    if EXPORT in files:  # the stack-pointer has three exports, which stay in floats
        samples = [
            {**batch, "heads": np.full(batch["mask"].shape, LIKELIEST, np.int32)}
            for batch, _ in parser.batches(train[task])
        ]
        files[EXPORT] = quantised(files[EXPORT], samples)
    parser.network = Network(parser.package, parser.decoder.parts, files)
    parser.calibrate(dev[task])
    return parser


def _rounded_files(network: Network) -> dict[str, bytes]:
    round_weights(network.model)
    with tempfile.TemporaryDirectory() as folder:
        saving.save(folder, {}, network)
        return dict(saving.load(folder, network.package)[1])
