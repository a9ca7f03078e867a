"""How good a chunker is: precision, recall and F1, as conlleval counts them, and mistakes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from khasi_chunker.bio import chunk_spans, repaired
from khasi_chunker.chunker import Chunker, load
from khasi_chunker.formats import Corpus, read_corpus
from khasi_chunker.paper.hmm import HmmChunker
from khasi_chunker.sentence import Sentence, draw
from parsing_core import InputError, PathLike
from parsing_core.checks import check_distinct
from parsing_core.evaluation.measures import Matches, as_dicts, count_matches, matches_table
from parsing_core.svg import Glosses, Svg

if TYPE_CHECKING:
    from parsing_core.evaluation.error_study import ErrorStudy


@dataclass(frozen=True)
class Scores:
    """Percentages. `pos_accuracy` is None unless POS tags were both predicted and known."""

    precision: float
    recall: float
    f1: float
    pos_accuracy: float | None
    chunks: int
    words: int
    sentences: int
    by_type: dict[str, Matches]

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "by_type": as_dicts(self.by_type)}

    def __str__(self) -> str:
        pos = "" if self.pos_accuracy is None else f"  POS accuracy {self.pos_accuracy:.2f}"
        return (
            f"precision {self.precision:.2f}  recall {self.recall:.2f}  F1 {self.f1:.2f}{pos}\n"
            f"{self.chunks:,} chunks, {self.words:,} words, {self.sentences:,} sentences\n\n"
            f"{matches_table('type', self.by_type)}"
        )


def evaluate(
    gold: Corpus,
    model: PathLike | Chunker | HmmChunker = "khasi",
    *,
    predict_pos: bool = False,
    np_vp: bool = False,
    encoding: str | None = None,
) -> Scores:
    """Chunk the gold sentences' words, and score the result.

    Only a model that reads POS tags is given the gold ones. With `predict_pos` its own HMM tagger
    supplies them instead, which is the cascade of the paper's Tables 4 and 5.
    """
    truths, guesses, predicted_pos = gold_and_chunked(gold, model, predict_pos, np_vp, encoding)
    scores = score(truths, guesses, predicted_pos)
    if not scores.chunks:
        remedy = "write B-TYPE, I-TYPE or O after each word. For POS tags alone, call `score`"
        raise InputError(f"{truths[0].source or 'the test data'}: there are no chunks; {remedy}")
    return scores


def gold_and_chunked(
    gold: Corpus,
    model: PathLike | Chunker | HmmChunker,
    predict_pos: bool = False,
    np_vp: bool = False,
    encoding: str | None = None,
) -> tuple[list[Sentence], list[Sentence], bool]:
    """The gold sentences, the model's, and whether it predicted their POS tags."""
    chunker = model if isinstance(model, Chunker | HmmChunker) else load(model)
    keep_pos = not predict_pos
    if isinstance(chunker, Chunker):
        keep_pos &= "pos" in chunker.settings.features
        np_vp |= chunker.settings.np_vp
    sentences = read_corpus(gold, "test", np_vp=np_vp, encoding=encoding)
    require_tags(sentences)
    chunked = list(chunker.chunk_sentences(s.without_annotation(keep_pos) for s in sentences))
    if np_vp:
        chunked = read_corpus(chunked, np_vp=True)
    return sentences, chunked, not keep_pos


def require_tags(sentences: Sequence[Sentence]) -> None:
    for sentence in sentences:
        if not (sentence.pos or sentence.tags):
            remedy = "give word/POS/CHUNK items, or a word with its tags on each line"
            raise InputError(
                f"{sentence.source or sentence.text[:40]}: the words have no tags; {remedy}"
            )


def score(gold: Iterable[Sentence], chunked: Iterable[Sentence], score_pos: bool = True) -> Scores:
    """Compare two analyses of the same words. Chunks count where the gold sentence has tags."""
    gold, chunked = list(gold), list(chunked)
    check_distinct(gold, chunked)
    if [s.forms for s in gold] != [s.forms for s in chunked]:
        raise InputError("the two analyses have different words; chunk the gold sentences' words")
    expected, found, pos_right = [], [], []
    for index, (truth, guess) in enumerate(zip(gold, chunked, strict=True)):
        if truth.tags:
            expected += [(index, *span) for span in chunk_spans(truth.tags)]
            found += [(index, *span) for span in chunk_spans(guess.tags or [])]
        if score_pos and truth.pos and guess.pos:
            pos_right += [a == b for a, b in zip(truth.pos, guess.pos, strict=True)]
    right = set(expected) & set(found)
    overall = Matches(len(expected), len(found), len(right))
    return Scores(
        overall.precision,
        overall.recall,
        overall.f1,
        pos_accuracy=100 * sum(pos_right) / len(pos_right) if pos_right else None,
        chunks=overall.gold,
        words=sum(map(len, gold)),
        sentences=len(gold),
        by_type=count_matches(*([kind for _, kind, _, _ in c] for c in (expected, found, right))),
    )


def study_errors(
    gold: Corpus,
    model: PathLike | Chunker | HmmChunker = "khasi",
    *,
    predict_pos: bool = False,
    np_vp: bool = False,
    encoding: str | None = None,
) -> "ErrorStudy":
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
