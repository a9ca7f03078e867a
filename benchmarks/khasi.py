"""A Khasi model on news and on our own corpus, and what fine-tuning makes of it."""

import argparse
import random
import statistics
import sys
import time
from dataclasses import replace

from harness import HERE, markdown, run

import khasi_chunker
from khasi_chunker import Chunker, Sentence, evaluate, read_corpus, score
from khasi_chunker.formats.standoff import tagged_lines

# Classes of Warjri et al.'s own tags, and the chunk that their words belong in.
CLASSES = {
    "Names in an NP": ("PPN", "NP"),
    "Nouns in an NP": ("CMN ABN MTN CLN", "NP"),
    "Main verbs in a VP": ("TRV ITV DTV CAV CO", "VP"),
    "Adverbs outside": ("AD ADT ADM ADF ADD", "O"),
    "Prepositions outside": ("IN", "O"),
}
CORRECTED, RESAMPLES = 30, 500


def as_drafted(news: list[Sentence], part: str) -> list[Sentence]:
    """The same sentences with the chunks that the rules gave, before any correction."""
    table, _ = run([sys.executable, HERE.parent / "recipes/khasi_news/draft.py"], pinned=False)
    rows = [line.split("\t") for line in table.splitlines()]
    drafts = [tags.split() for _, split, tags in rows if split == part]
    return [replace(sentence, tags=tags) for sentence, tags in zip(news, drafts, strict=True)]


def two_standard_errors(gold: list[Sentence], chunker: Chunker) -> float:
    """Of chunk F1, by drawing the sentences anew with replacement."""
    chunked = chunker.chunk_sentences(sentence.without_annotation() for sentence in gold)
    pairs, chance = list(zip(gold, chunked, strict=True)), random.Random(0)
    draws = (zip(*chance.choices(pairs, k=len(pairs)), strict=True) for _ in range(RESAMPLES))
    return 2 * statistics.stdev(score(list(truth), list(found)).f1 for truth, found in draws)


def chunk_scores(chunker: Chunker, part: str) -> dict[str, float]:
    news, ours = read_corpus("khasi-news", part), read_corpus("khasi", part)
    on_news, on_ours = evaluate(news, chunker), evaluate(ours, chunker)
    figures = {"News: chunk F1": on_news.f1}
    figures["News: two standard errors of that"] = two_standard_errors(news, chunker)
    figures["News: chunk F1 against the draft"] = evaluate(as_drafted(news, part), chunker).f1
    figures |= {f"News: {kind} F1": matches.f1 for kind, matches in on_news.by_type.items()}
    for name, retype in {"no capitals": str.lower, "all capitals": str.upper}.items():
        retyped = [replace(s, forms=[retype(form) for form in s.forms]) for s in news]
        figures[f"News: chunk F1, {name}"] = evaluate(retyped, chunker).f1
    return figures | {
        "News: POS, %": on_news.pos_accuracy,
        "Tatoeba and UDHR: chunk F1": on_ours.f1,
        "Tatoeba and UDHR: POS, %": on_ours.pos_accuracy,
    }


def words_in_the_right_chunk(chunker: Chunker, part: str) -> dict[str, float]:
    """This needs no label of ours: their tags, and their tokens with only -n and -m rejoined."""
    lines, placed = tagged_lines(), []
    for sentence in read_corpus("khasi-news", part):
        forms, tags = [], []
        for form, tag in lines[int(sentence.source.split()[-1]) - 1]:
            if forms and form in ("n", "m"):
                forms[-1] += form
            else:
                forms.append(form)
                tags.append(tag)
        placed += zip(tags, chunker.chunk_tokens(forms).tags, strict=True)
    figures = {}
    for name, (their_tags, kind) in CLASSES.items():
        right = [chunk.endswith(kind) for tag, chunk in placed if tag in their_tags.split()]
        figures[f"{name}, % of {len(right):,}"] = 100 * sum(right) / len(right)
    return figures


def corrections(chunker: Chunker, part: str) -> str:
    """Stand in for a speaker: correct some dev sentences, first those that the model gets wrong."""
    dev = read_corpus("khasi", "dev")
    guesses = chunker.chunk_sentences(sentence.without_annotation() for sentence in dev)
    pairs = zip(dev, guesses, strict=True)
    fixes = [gold for gold, _ in sorted(pairs, key=lambda p: p[0].tags == p[1].tags)][:CORRECTED]
    tuned = khasi_chunker.train(fixes, start_from=chunker, progress=False)
    before, after = (evaluate(fixes, model).f1 for model in (chunker, tuned))
    news = evaluate(read_corpus("khasi-news", part), tuned).f1
    return f"F1 on {CORRECTED} corrections: {before:.2f}, then {after:.2f}; on news, {news:.2f}."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="khasi")
    parser.add_argument("--part", choices=("dev", "test"), default="test")
    parser.add_argument("--fine-tune", action="store_true", help="on news, and on corrections")
    args = parser.parse_args()
    chunker = khasi_chunker.load(args.model)
    models = {f"`{args.model}`": chunker}
    if args.fine_tune:
        started = time.process_time()
        models["after news"] = khasi_chunker.train("khasi-news", start_from=chunker)
        print(f"Fine-tuning on news took {time.process_time() - started:.0f} CPU seconds.")
        print(corrections(chunker, args.part))
    columns = {
        name: chunk_scores(model, args.part) | words_in_the_right_chunk(model, args.part)
        for name, model in models.items()
    }
    rows = columns[f"`{args.model}`"]
    print(markdown({row: {name: columns[name][row] for name in columns} for row in rows}))


if __name__ == "__main__":
    main()
