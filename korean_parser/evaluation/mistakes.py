"""Error analysis for a parser."""

from __future__ import annotations

from typing import TYPE_CHECKING

from korean_parser.evaluation.scoring import gold_and_parsed
from korean_parser.formats import Treebank
from korean_parser.parser import Parser
from korean_parser.sentence import draw
from korean_parser.word import Word
from parsing_core.files.text import PathLike
from parsing_core.svg import Glosses, Svg

if TYPE_CHECKING:
    from parsing_core.evaluation.error_study import ErrorStudy


def study_errors(
    gold: Treebank, model: PathLike | Parser = "ud", *, encoding: str | None = None
) -> ErrorStudy:
    """Parse as `evaluate` does, and keep each word's outcome. Right means right under LAS."""
    import pandas  # slow to import, and parsing does without it

    from parsing_core.evaluation.error_study import ErrorStudy

    truths, parses = gold_and_parsed(gold, model, raw_text=False, encoding=encoding)
    words = pandas.DataFrame(
        {
            "sentence": index,
            "form": truth.form,
            "gold": _label(truth),
            "predicted": _label(guess),
            "right head": truth.head == guess.head,
            "right": _agree(truth, guess),
        }
        for index, pair in enumerate(zip(truths, parses, strict=True))
        for truth, guess in zip(*pair, strict=True)
    )

    def draw_pairs(indices: list[int], glosses: Glosses) -> Svg:
        sentences, titles, marked = [], [], []
        for index in indices:
            pairs = zip(truths[index], parses[index], strict=True)
            wrong = {truth.id for truth, guess in pairs if not _agree(truth, guess)}
            sentences += [truths[index], parses[index]]
            titles += [f"Sentence {index}: gold", "predicted, with errors in red"]
            marked += [set(), wrong]
        return draw(sentences, titles, glosses=glosses, marked=marked)

    return ErrorStudy(truths, parses, words, draw_pairs)


def _label(word: Word) -> str:
    return word.label.partition(":")[0]


def _agree(truth: Word, guess: Word) -> bool:
    return truth.head == guess.head and _label(truth) == _label(guess)
