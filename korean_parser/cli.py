"""The `korean-parser` command."""

import argparse
from collections.abc import Iterable, Sequence
from functools import partial

from korean_parser.evaluation import evaluate
from korean_parser.formats import LEGACY_ENCODING, read_treebank, stream_treebank
from korean_parser.formats.output import FORMATS_BY_SUFFIX, TABLES, WRITERS, Results, write
from korean_parser.parser import load
from korean_parser.replication import DEFAULT_CORPUS, replicate
from korean_parser.sentence import Sentence
from korean_parser.text.splitting import Splitter, passages
from korean_parser.text.taggers import TAGGERS
from korean_parser.training import only_trees, train, training_scores
from parsing_core import InputError
from parsing_core.batching import with_keys
from parsing_core.cli import options
from parsing_core.cli.options import Arguments
from parsing_core.cli.output import choose_format, print_scores
from parsing_core.cli.running import run
from parsing_core.cli.texts import Texts, analysed, check_options

LAYOUTS_BY_SUFFIX = dict.fromkeys(".conllu .conllup .conll .conllx .tsv .json".split(), "treebank")


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("korean-parser", description="Korean dependency parsing.")
    commands = options.add_commands(parser)
    layouts = ["text", "lines", "tokens", "treebank"]
    parsing = options.add_input(commands, "parse", "parse Korean", layouts)
    options.add_output(parsing, [*WRITERS, *TABLES])
    parsing.add_argument("--keep-spacing", action="store_true", help="add no missing space")
    parsing.add_argument("--confidence", action="store_true", help="put it in CoNLL-U's MISC")
    parsing.set_defaults(run=_parse)
    options.add_training(commands).set_defaults(run=_train)
    scoring = options.add_evaluation(commands)
    scoring.add_argument("--raw-text", action="store_true", help="also split sentences and words")
    scoring.set_defaults(run=_evaluate)
    for command in (parsing, scoring):
        models = "ud (the default), sejong, paper-demo, or a folder"
        command.add_argument("--model", default="ud", help=models)
        beam = "candidates that a `paper` model keeps (default: 1)"
        command.add_argument("--beam", type=options.positive, default=1, metavar="N", help=beam)
    replication = options.add_replication(commands, DEFAULT_CORPUS)
    replication.add_argument("--table", type=int, choices=[1, 2], help="default: both")
    replication.add_argument(
        "--tagger", choices=[*TAGGERS], default="kiwi", help="for Table 2; kkma needs Java"
    )
    replication.set_defaults(run=_replicate)
    return run(parser, argv)


def _parse(args: Arguments) -> None:
    check_options(args)
    name = choose_format(args.format, args.output, FORMATS_BY_SUFFIX, default="tree")
    if args.confidence and name != "conllu":
        raise InputError("--confidence is for --format conllu; JSON always has it")
    parser = load(args.model, args.threads, keep_spacing=args.keep_spacing, beam=args.beam)
    read = partial(_read, splitter=Splitter(parser.scheme.tokenizer, args.keep_spacing))

    def parse(sentences: Iterable[Sentence]) -> Iterable[Sentence]:
        if name in TABLES and "xpos" in parser.extra_columns:  # the rules need the model's own tags
            sentences = (s.without_annotation() if s.source else s for s in sentences)
        return parser.parse_sentences(sentences)

    results = analysed(args, LEGACY_ENCODING, LAYOUTS_BY_SUFFIX, read, parse)
    write(results, name, args.output, args.confidence)


def _read(texts: Texts, layout: str, splitter: Splitter) -> Results:
    if layout == "treebank":
        return ((origin, sentence) for origin, file in texts for sentence in stream_treebank(file))
    if layout == "text":
        return _running_text(texts, splitter)
    return _lines(texts, splitter if layout == "lines" else Splitter("eojeol", keep_spacing=True))


def _running_text(texts: Texts, splitter: Splitter) -> Results:
    given = ((origin, passage) for origin, file in texts for passage in passages(file.chunks()))
    for origin, pieces in with_keys(splitter.sentences, given):
        for piece in pieces:
            yield origin, Sentence.from_spans(*piece)


def _lines(texts: Texts, splitter: Splitter) -> Results:
    given = (
        ((origin, f"{file}, line {number}", line), line)
        for origin, file in texts
        for number, line in file.numbered_lines()
    )
    for (origin, source, line), spans in with_keys(splitter.lines, given):
        if spans:
            sentence = Sentence.from_spans(line, spans)
            sentence.source = source
            yield origin, sentence


def _train(args: Arguments) -> None:
    sentences = only_trees(read_treebank(args.train, args.encoding))
    options.run_training(args, partial(train, dev=args.dev), sentences, training_scores)


def _evaluate(args: Arguments) -> None:
    parser = load(args.model, beam=args.beam)
    scores = evaluate(args.gold, parser, raw_text=args.raw_text, encoding=args.encoding)
    print_scores(scores, args.json)


def _replicate(args: Arguments) -> None:
    shared = options.replication_options(args)
    print(replicate(args.corpus, table=args.table, tagger=args.tagger, **shared), end="")
