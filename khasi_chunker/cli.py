"""The `khasi-chunker` command."""

import argparse
from collections.abc import Iterator, Sequence
from functools import partial

from khasi_chunker.chunker import load
from khasi_chunker.evaluation.scoring import evaluate
from khasi_chunker.experiments import DEFAULT_CORPUS
from khasi_chunker.formats import LEGACY_ENCODING
from khasi_chunker.formats.sheet import write_sheet
from khasi_chunker.formats.text import read_columns, read_inline
from khasi_chunker.output import WRITERS
from khasi_chunker.replication import replicate
from khasi_chunker.sentence import Sentence, split_sentences
from khasi_chunker.settings import FEATURES
from khasi_chunker.training import train
from parsing_core.cli import commands as command_line
from parsing_core.cli.commands import Arguments
from parsing_core.cli.texts import analysed, check_options
from parsing_core.errors import InputError
from parsing_core.files.text import TextFile


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("khasi-chunker", description="Shallow parsing of Khasi.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    layouts, formats = ["text", "tokens", "tagged", "columns"], [*WRITERS, "xlsx"]
    chunking = command_line.add_prediction(
        commands, "chunk", "tag and chunk text", layouts, formats
    )
    chunking.set_defaults(run=_chunk)
    training = command_line.add_training(commands)
    training.add_argument("--features", choices=FEATURES, help="default: words, or pos for paper")
    training.set_defaults(run=_train)
    scoring = command_line.add_evaluation(commands)
    scoring.add_argument(
        "--predict-pos", action="store_true", help="use the model's HMM tagger, not gold POS tags"
    )
    scoring.set_defaults(run=_evaluate)
    for command in (chunking, scoring):
        command.add_argument("--model", default="khasi", help="khasi (the default), or a folder")
    for command in (training, scoring):
        command.add_argument("--np-vp", action="store_true", help="keep only NP and VP chunks")
    replication = command_line.add_replication(commands, DEFAULT_CORPUS)
    replication.add_argument(
        "--all-chunks", action="store_true", help="keep every chunk type, not only NP and VP"
    )
    replication.set_defaults(run=_replicate)
    return command_line.run(parser, argv)


def _chunk(args: Arguments) -> None:
    check_options(args)
    if (args.format == "xlsx") != (args.output or "").lower().endswith(".xlsx"):
        raise InputError("to write a workbook, give both --format xlsx and --output FILE.xlsx")
    chunker = load(args.model, args.threads)
    read = partial(_read, layout=args.input or "text")
    results = analysed(args, LEGACY_ENCODING, read, chunker.chunk_sentences)
    if args.format == "xlsx":
        write_sheet(args.output, results, chunker.tagger.pos.items, chunker.tagger.labels.items)
        return
    with command_line.output(args.output) as stream:
        WRITERS[args.format](results, stream)


def _read(file: TextFile, layout: str) -> Iterator[Sentence]:
    if layout == "text":
        return split_sentences(file.chunks())
    lines = file.numbered_lines()
    if layout == "tokens":
        return (
            Sentence(line.split(), source=f"{file}, line {n}") for n, line in lines if line.split()
        )
    return (read_inline if layout == "tagged" else read_columns)(file, lines)


def _train(args: Arguments) -> None:
    options = command_line.training_options(args)
    train(args.train, args.dev, features=args.features, np_vp=args.np_vp, **options)


def _evaluate(args: Arguments) -> None:
    scores = evaluate(
        args.gold,
        args.model,
        predict_pos=args.predict_pos,
        np_vp=args.np_vp,
        encoding=args.encoding,
    )
    command_line.print_scores(scores, args.json)


def _replicate(args: Arguments) -> None:
    options = command_line.replication_options(args)
    print(replicate(args.corpus, np_vp=not args.all_chunks, **options), end="")
