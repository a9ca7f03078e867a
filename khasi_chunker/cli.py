"""The `khasi-chunker` command."""

import argparse
from collections.abc import Iterator, Sequence

from khasi_chunker.chunker import load
from khasi_chunker.evaluation import evaluate
from khasi_chunker.formats import read_corpus
from khasi_chunker.formats.output import FORMATS_BY_SUFFIX, WRITERS, Results
from khasi_chunker.formats.sheet import write_sheet
from khasi_chunker.formats.text import ANY_COLUMN, read_columns, read_inline
from khasi_chunker.replication import DEFAULT_CORPUS, read_splits, replicate
from khasi_chunker.sentence import Sentence, split_sentences
from khasi_chunker.settings import FEATURES
from khasi_chunker.training import train
from parsing_core.cli import options
from parsing_core.cli.options import Arguments
from parsing_core.cli.output import choose_format, print_scores, text_output
from parsing_core.cli.running import run
from parsing_core.cli.texts import Texts, analysed, check_options
from parsing_core.errors import InputError
from parsing_core.files.text import TextFile

LAYOUTS_BY_SUFFIX = dict.fromkeys([".conll", ".bio", ".iob"], "columns")


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("khasi-chunker", description="Shallow parsing of Khasi.")
    commands = options.add_commands(parser)
    layouts, formats = ["text", "tokens", "tagged", "columns"], [*WRITERS, "xlsx"]
    chunking = options.add_prediction(commands, "chunk", "tag and chunk text", layouts, formats)
    chunking.set_defaults(run=_chunk)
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
    if name == "xlsx" and not (args.output or "").lower().endswith(".xlsx"):
        raise InputError("to write a workbook, give --output FILE.xlsx")
    chunker = load(args.model, args.threads)
    results = analysed(args, None, LAYOUTS_BY_SUFFIX, _read, chunker.chunk_sentences)
    if name == "xlsx":
        write_sheet(args.output, results, chunker.tables.pos.items, chunker.tables.labels.items)
        return
    with text_output(args.output) as stream:
        WRITERS[name](results, stream)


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
    shared = options.training_options(args)
    train(sentences, dev, features=args.features, np_vp=args.np_vp, **shared)


def _evaluate(args: Arguments) -> None:
    gold = _corpus(args, args.gold, "test")
    scores = evaluate(gold, args.model, predict_pos=args.predict_pos, np_vp=args.np_vp)
    print_scores(scores, args.json)


def _replicate(args: Arguments) -> None:
    shared = options.replication_options(args)
    splits = read_splits(args.corpus, args.encoding, tag_column=args.tag_column)
    print(replicate(splits, np_vp=not args.all_chunks, **shared), end="")
