"""The `korean-parser` command."""

import argparse
from collections.abc import Iterator, Sequence

from korean_parser.evaluation.scoring import evaluate
from korean_parser.experiments import DEFAULT_CORPUS
from korean_parser.formats import LEGACY_ENCODING, stream_treebank
from korean_parser.output import WRITERS
from korean_parser.parser import load
from korean_parser.replication import replicate
from korean_parser.sentence import Sentence, split_sentences
from korean_parser.text.taggers import TAGGERS
from korean_parser.text.tokens import TOKENIZERS, eojeol_spans
from korean_parser.training import train
from parsing_core.cli import commands as command_line
from parsing_core.cli.commands import Arguments
from parsing_core.cli.texts import analysed, check_options
from parsing_core.files.text import TextFile

TREEBANK_SUFFIXES = (".conllu", ".tsv", ".json")


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("korean-parser", description="Korean dependency parsing.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    layouts = ["text", "lines", "tokens", "treebank"]
    parsing = command_line.add_prediction(commands, "parse", "parse Korean", layouts, [*WRITERS])
    parsing.set_defaults(run=_parse)
    command_line.add_training(commands).set_defaults(run=_train)
    scoring = command_line.add_evaluation(commands)
    scoring.add_argument("--raw-text", action="store_true", help="also split sentences and words")
    scoring.set_defaults(run=_evaluate)
    for command in (parsing, scoring):
        models = "ud (the default), sejong, paper-demo, or a folder"
        command.add_argument("--model", default="ud", help=models)
    replication = command_line.add_replication(commands, DEFAULT_CORPUS)
    replication.add_argument("--table", type=int, choices=[1, 2], help="default: both")
    replication.add_argument(
        "--tagger", choices=[*TAGGERS], default="kiwi", help="for Table 2; kkma needs Java"
    )
    replication.set_defaults(run=_replicate)
    return command_line.run(parser, argv)


def _parse(args: Arguments) -> None:
    check_options(args)
    parser = load(args.model, args.threads)

    def read(file: TextFile) -> Iterator[Sentence]:
        layout = args.input or ("treebank" if file.suffix in TREEBANK_SUFFIXES else "text")
        return _read(file, layout, parser.scheme.tokenizer)

    results = analysed(args, LEGACY_ENCODING, read, parser.parse_sentences)
    with command_line.output(
        args.output, for_excel=args.format in ("clauses", "phrases")
    ) as stream:
        WRITERS[args.format](results, stream)


def _read(file: TextFile, layout: str, tokenizer: str) -> Iterator[Sentence]:
    if layout == "treebank":
        yield from stream_treebank(file)
    elif layout == "text":
        yield from split_sentences(file.chunks(), tokenizer)
    else:
        tokenize = eojeol_spans if layout == "tokens" else TOKENIZERS[tokenizer]
        for number, line in file.numbered_lines():
            if spans := tokenize(line):
                sentence = Sentence.from_spans(line, spans)
                sentence.source = f"{file}, line {number}"
                yield sentence


def _train(args: Arguments) -> None:
    train(args.train, args.dev, **command_line.training_options(args))


def _evaluate(args: Arguments) -> None:
    scores = evaluate(args.gold, args.model, raw_text=args.raw_text, encoding=args.encoding)
    command_line.print_scores(scores, args.json)


def _replicate(args: Arguments) -> None:
    options = command_line.replication_options(args)
    print(replicate(args.corpus, table=args.table, tagger=args.tagger, **options), end="")
