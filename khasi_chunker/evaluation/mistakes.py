"""Error analysis for a chunker."""

from __future__ import annotations

from typing import TYPE_CHECKING

from khasi_chunker.bio import repaired
from khasi_chunker.chunker import Chunker
from khasi_chunker.evaluation.scoring import gold_and_chunked
from khasi_chunker.formats import Corpus
from khasi_chunker.paper.hmm import HmmChunker
from khasi_chunker.sentence import draw
from parsing_core.errors import InputError
from parsing_core.files.text import PathLike
from parsing_core.svg import Glosses, Svg

if TYPE_CHECKING:
    from parsing_core.evaluation.error_study import ErrorStudy


def study_errors(
    gold: Corpus,
    model: PathLike | Chunker | HmmChunker = "khasi",
    *,
    predict_pos: bool = False,
    np_vp: bool = False,
    encoding: str | None = None,
) -> ErrorStudy:
    """Chunk as `evaluate` does, and keep each word's outcome. Right means the right chunk tag."""
    import pandas  # slow to import, and chunking does without it

    from parsing_core.evaluation.error_study import ErrorStudy

    truths, guesses, _ = gold_and_chunked(gold, model, predict_pos, np_vp, encoding)
    words = pandas.DataFrame(
        {
            "sentence": index,
            "form": word.form,
            "gold": tag,
            "predicted": guessed.chunk,
            "gold POS": word.pos,
            "predicted POS": guessed.pos,
            "right": tag == guessed.chunk,
        }
        for index, (truth, guess) in enumerate(zip(truths, guesses, strict=True))
        if truth.tags
        for word, tag, guessed in zip(truth, repaired(truth.tags), guess, strict=True)
    )
    if words.empty:
        raise InputError(f"{truths[0].source}: the words have no chunk tags; give a chunk corpus")

    def draw_pairs(indices: list[int], glosses: Glosses) -> Svg:
        sentences = [side[index] for index in indices for side in (truths, guesses)]
        titles = [title for i in indices for title in (f"Sentence {i}: gold", "predicted")]
        return draw(sentences, titles, glosses=glosses)

    return ErrorStudy(truths, guesses, words, draw_pairs)
