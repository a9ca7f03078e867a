"""The time and memory of Table 2, each measured in a new process that holds one model."""

import json
import pickle
import subprocess
import sys
import time
from collections.abc import Sequence

from korean_parser.parser import load
from korean_parser.sentence import Sentence
from korean_parser.text.taggers import REMEMBERED_SENTENCES, TAGGERS
from parsing_core.evaluation.experiments import Measures
from parsing_core.files.text import PathLike

COSTS = ("parsing s", "ms a sentence", "tagger's ms", "MB", "tagger's MB")
WARM_UP = "비가 온다."


def measure_costs(model: PathLike, sentences: Sequence[Sentence]) -> Measures:
    """Start-up is not timed. The totals include the tagger's share."""
    blank = [sentence.without_annotation() for sentence in sentences[: REMEMBERED_SENTENCES - 1]]
    command = [sys.executable, "-P", "-c", f"import {__name__} as c; c.serve()"]
    child = subprocess.run(command, input=pickle.dumps((model, blank)), capture_output=True)
    if child.returncode:
        raise ChildProcessError(
            f"could not time {model}: {child.stderr.decode(errors='replace')[-300:]}"
        )
    return json.loads(child.stdout.splitlines()[-1])


def serve() -> None:
    """The new process: it reads its task from its parent."""
    print(json.dumps(_costs(*pickle.load(sys.stdin.buffer))))


def _costs(model: PathLike, sentences: list[Sentence]) -> Measures:
    import psutil

    def megabytes() -> float:
        return psutil.Process().memory_info().rss / 1e6

    parser = load(model)  # TensorFlow is imported only by the first parse
    tagging = tagger_megabytes = 0.0
    if parser.settings.pos_tags:
        tag, before = TAGGERS[parser.settings.pos_tags], megabytes()
        tag(WARM_UP)
        started = time.perf_counter()
        for sentence in sentences:
            tag(sentence.text)  # remembered, so the parse below does not tag again
        tagging, tagger_megabytes = time.perf_counter() - started, megabytes() - before
    parser.parse(WARM_UP)
    started = time.perf_counter()
    list(parser.parse_sentences(sentences))
    seconds = tagging + time.perf_counter() - started
    each = 1000 / len(sentences)
    costs = (seconds, seconds * each, tagging * each, megabytes(), tagger_megabytes)
    return dict(zip(COSTS, costs, strict=True))
