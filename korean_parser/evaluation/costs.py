"""The time and memory of Table 2, each measured in a new process that holds one model."""

import time
from collections.abc import Sequence

from korean_parser.parser import load
from korean_parser.sentence import Sentence
from korean_parser.text.taggers import REMEMBERED_SENTENCES, TAGGERS
from parsing_core.evaluation.matching import Measures
from parsing_core.evaluation.processes import in_new_process
from parsing_core.files.text import PathLike

COSTS = ("ms a sentence", "tagger's ms", "MB", "tagger's MB")
WARM_UP = "비가 온다."
ROUNDS = 3  # their spread is the time's own error


def measure_costs(model: PathLike, sentences: Sequence[Sentence]) -> Measures:
    """Start-up is not timed. The totals include the tagger's share."""
    blank = [sentence.without_annotation() for sentence in sentences[: REMEMBERED_SENTENCES - 1]]
    return in_new_process(_costs, model, blank)


def _costs(model: PathLike, sentences: list[Sentence]) -> Measures:
    parser = load(model)
    tag = TAGGERS.get(parser.settings.pos_tags or "")
    tagger_megabytes = 0.0
    if tag:
        before = _megabytes()
        for sentence in sentences:
            tag(sentence.text)
        tagger_megabytes = _megabytes() - before
    parser.parse(WARM_UP)

    totals, tagging = [], []
    for _ in range(ROUNDS):
        started = tagged = time.perf_counter()
        if tag:
            tag.cache_clear()
            for sentence in sentences:
                tag(sentence.text)  # remembered, so the parse below does not tag again
            tagged = time.perf_counter()
        list(parser.parse_sentences(sentences))
        totals.append((1000 * (time.perf_counter() - started), len(sentences)))
        tagging.append((1000 * (tagged - started), len(sentences)))
    return dict(zip(COSTS, (totals, tagging, _megabytes(), tagger_megabytes), strict=True))


def _megabytes() -> float:
    import psutil  # parsing does without it

    return psutil.Process().memory_info().rss / 1e6
