"""The `khasi-chunker` command."""

import argparse
from collections.abc import Iterator, Sequence
from functools import partial

from khasi_chunker.chunker import load
from khasi_chunker.evaluation import evaluate
from khasi_chunker.formats import read_corpus
from khasi_chunker.formats.output import FORMATS_BY_SUFFIX, WRITERS, Results
from khasi_chunker.formats.sheet import write_sheet
from khasi_chunker.formats.text import ANY_COLUMN, read_columns, read_inline
from khasi_chunker.replication import DEFAULT_CORPUS, read_splits, replicate
from khasi_chunker.sentence import Sentence, split_sentences
from khasi_chunker.settings import FEATURES
from khasi_chunker.training import train, training_scores
from parsing_core.cli import options
from parsing_core.cli.options import Arguments
from parsing_core.cli.output import choose_format, print_scores, text_output
from parsing_core.cli.running import run
from parsing_core.cli.texts import Texts, analysed, check_options
from parsing_core.files.text import TextFile

LAYOUTS_BY_SUFFIX = dict.fromkeys([".conll", ".bio", ".iob"], "columns")


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("khasi-chunker", description="Shallow parsing of Khasi.")
    commands = options.add_commands(parser)
    layouts = ["text", "tokens", "tagged", "columns"]
    chunking = options.add_input(commands, "chunk", "tag and chunk text", layouts)
    options.add_output(chunking, [*WRITERS, "xlsx"])
    chunking.set_defaults(run=_chunk)
    blank = options.add_input(commands, "blank", "make a workbook to label by hand", layouts[:2])
    blank.add_argument("--output", required=True, metavar="FILE.xlsx")
    blank.set_defaults(run=_blank, model="")
    training = options.add_training(commands)
    training.add_argument("--features", choices=FEATURES, help="default: words, or pos for paper")
    training.set_defaults(run=_train)
    scoring = options.add_evaluation(commands)
    scoring.add_argument(
        "--predict-pos", action="store_true", help="use the model's HMM tagger, not gold POS tags"
    )
    scoring.set_defaults(run=_evaluate)
    for command in (chunking, scoring):
        command.add_argument("--model", default="khasi", help="khasi (the default), or a folder")
    for command in (training, scoring):
        command.add_argument("--np-vp", action="store_true", help="keep only NP and VP chunks")
        options.add_sheet(command)
    replication = options.add_replication(commands, DEFAULT_CORPUS)
    replication.add_argument(
        "--all-chunks", action="store_true", help="keep every chunk type, not only NP and VP"
    )
    replication.set_defaults(run=_replicate)
    for command in (training, scoring, replication):
        which = "the column to read, from 1, in a file with several columns of chunk tags"
        command.add_argument("--tag-column", type=options.positive, metavar="N", help=which)
    return run(parser, argv)


def _chunk(args: Arguments) -> None:
    check_options(args)
    name = choose_format(args.format, args.output, FORMATS_BY_SUFFIX, default="brackets")
    chunker = load(args.model, args.threads)
    results = analysed(args, None, LAYOUTS_BY_SUFFIX, _read, chunker.chunk_sentences)
    if name == "xlsx":
        tables = chunker.tables
        write_sheet(args.output, results, tables.pos.items, tables.labels.items, chunker.meanings)
        return
    with text_output(args.output) as stream:
        WRITERS[name](results, stream)


def _blank(args: Arguments) -> None:
    check_options(args)
    write_sheet(args.output, analysed(args, None, {}, _read, iter))


def _read(texts: Texts, layout: str) -> Results:
    return ((origin, sentence) for origin, file in texts for sentence in _sentences(file, layout))


def _sentences(file: TextFile, layout: str) -> Iterator[Sentence]:
    if layout == "text":
        return split_sentences(file.chunks())
    lines = file.numbered_lines()
    if layout == "tokens":
        return (
            Sentence(line.split(), source=f"{file}, line {n}") for n, line in lines if line.split()
        )
    return read_inline(file, lines) if layout == "tagged" else read_columns(file, lines, ANY_COLUMN)


def _corpus(args: Arguments, sources: list[str], split: str) -> list[Sentence]:
    return read_corpus(
        sources, split, encoding=args.encoding, sheet=args.sheet, tag_column=args.tag_column
    )


def _train(args: Arguments) -> None:
    sentences = _corpus(args, args.train, "train")
    dev = _corpus(args, args.dev, "dev") if args.dev else None
    fit = partial(train, dev=dev, features=args.features, np_vp=args.np_vp)
    options.run_training(args, fit, sentences, training_scores)


def _evaluate(args: Arguments) -> None:
    gold = _corpus(args, args.gold, "test")
    scores = evaluate(gold, args.model, predict_pos=args.predict_pos, np_vp=args.np_vp)
    print_scores(scores, args.json)


def _replicate(args: Arguments) -> None:
    shared = options.replication_options(args)
    splits = read_splits(args.corpus, args.encoding, tag_column=args.tag_column)
    print(replicate(splits, np_vp=not args.all_chunks, **shared), end="")
