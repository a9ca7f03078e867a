"""Inputs of kinds that break other tools, through both products as they are shipped."""

import csv
import io
import json
import unicodedata
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import khasi_chunker
import korean_parser
from khasi_chunker import cli as khasi_cli
from korean_parser import cli as korean_cli
from korean_parser.training import is_tree
from parsing_core.plots import heat_map
from parsing_core.running_text import PIECE_WORDS
from tests.support import KHASI_SAMPLE, KOREAN_SAMPLE

TEXTS = {
    "parse": "형이 똠얌꿍을 시켰다. 맛이 좋았다.\n다음에 또 가자.\n",
    "chunk": "Ngi la ïohi ïa u kñi. Phi kwah aiu?\nKa miaw ka thiah.\n",
}
LEGACY = {"parse": ["cp949"], "chunk": []}
AWKWARD = ["<b>", "$x$", "=1+1"]
both_commands = pytest.mark.parametrize("command", TEXTS)


@pytest.fixture
def main():
    return lambda argv: (korean_cli if argv[0] == "parse" else khasi_cli).main(argv)


@pytest.fixture(scope="module", params=["ud", "sejong", "paper-demo"])
def parser(request):
    return korean_parser.load(request.param)


def visible(text):
    return [c for c in text if unicodedata.category(c)[0] not in "CZ"]


@both_commands
def test_every_way_of_saving_a_text_gives_the_same_analysis(run, write, command):
    def analysis(text, encoding="utf-8"):
        output = run(command, write(text, encoding=encoding), "--format", "json")
        lines = unicodedata.normalize("NFC", output).splitlines()
        words = [json.loads(line)["words"] for line in lines]
        return [[{**word, "start": 0, "end": 0} for word in sentence] for sentence in words]

    text = TEXTS[command]
    expected = analysis(text)
    assert len(expected) == 3
    for encoding in ("utf-8-sig", "utf-16", *LEGACY[command]):
        assert analysis(text, encoding) == expected
    assert analysis("\ufeff" + text, "utf-16-be") == expected
    assert analysis(unicodedata.normalize("NFD", text)) == expected
    assert analysis(text.rstrip()) == expected
    for old, new in [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "\n\ufeff"),
        (" ", "\xa0"),
        (" ", "\u3000"),
    ]:
        assert analysis(text.replace(old, new)) == expected


def check_trees_and_characters(parser, text):
    sentences = parser.parse(text)
    words = [word for sentence in sentences for word in sentence]
    assert all(map(is_tree, sentences))
    assert all(text[word.start : word.end] == word.form for word in words)
    assert visible("".join(word.form for word in words)) == visible(text)
    return sentences


@pytest.mark.parametrize(
    "text",
    [
        "🎉주말에 뭐 해?🙂 난 쉴래❤️",
        "책을\u200b 빌렸다.",
        "어제 비가 왔다 우산이 없었다 다 젖었어",
        "대박 " + "ㅎ" * 500,
        "쫀득쫀득젤리(Jelly)를 學校 앞에서 샀다…",
        "비",
    ],
)
def test_odd_korean_gives_trees_and_keeps_every_character(parser, text):
    assert check_trees_and_characters(parser, text)


@pytest.mark.parametrize("text", ["", " \n", "\u200b"])
def test_no_visible_character_gives_no_sentence(parser, text):
    assert parser.parse(text) == khasi_chunker.load().chunk(text) == []


@settings(max_examples=40)
@given(st.text('비가온다을ㅋa1 .?"(\n\u200b😀') | st.text())
def test_any_text_gives_trees_and_keeps_every_character(parser, text):
    check_trees_and_characters(parser, text)


def test_a_shuffled_batch_gives_the_same_in_input_order(parser):
    chunker = khasi_chunker.load()
    for analyse, sample in [
        (parser.parse_many, korean_parser.read_treebank(KOREAN_SAMPLE)),
        (chunker.chunk_many, khasi_chunker.read_corpus(KHASI_SAMPLE)),
    ]:
        texts = [sentence.text for sentence in sample[::2] + sample[::-2]]
        alone = [str(next(analyse([text]))[0]) for text in texts]
        assert [str(sentence) for [sentence] in analyse(texts)] == alone


def test_a_transcript_without_punctuation_comes_in_pieces():
    for analyse, text in [
        (korean_parser.load().parse, "그리고 어제 친구를 " * 400),
        (khasi_chunker.load().chunk, "bad ka miaw " * 400),
    ]:
        sentences = analyse(text)
        assert max(map(len, sentences)) <= PIECE_WORDS
        assert [word.form for sentence in sentences for word in sentence] == text.split()


def test_labels_and_tags_that_training_never_saw_count_as_errors():
    parser = korean_parser.load()
    [tree] = parser.parse("비가 온다.")
    tree[0].label, tree[0].upos = "brand-new", "NEW"
    scores = korean_parser.evaluate([tree], parser)
    assert (scores.uas, scores.las) == (100, pytest.approx(200 / 3))

    [chunked] = khasi_chunker.load().chunk("Ka miaw ka leit.")
    gold = replace(chunked, pos=["NEW", *chunked.pos[1:]], tags=[*chunked.tags[:-1], "B-NEW"])
    scores = khasi_chunker.evaluate([gold])
    assert (scores.pos_accuracy, scores.precision, scores.recall) == (
        80,
        100,
        pytest.approx(200 / 3),
    )


def shown_in(markup):
    texts, reader = [], HTMLParser()
    reader.handle_data = texts.append
    reader.feed(markup)
    return set(texts)


def test_awkward_words_are_shown_as_typed(run):
    tree = korean_parser.load().parse_tokens(AWKWARD)
    chunked = khasi_chunker.load().chunk_tokens(AWKWARD)
    for markup in (tree.to_svg(), chunked.to_svg(), chunked.to_html()):
        assert set(AWKWARD) <= shown_in(markup)
    table = run(
        "parse", "--text", "=1+1 <b>가 $x$를 샀다.", "--input", "tokens", "--format", "phrases"
    )
    cells = [row["phrase"] for row in csv.DictReader(io.StringIO(table))]
    assert " ".join(cells) == "'=1+1 <b>가 $x$를"


@pytest.mark.filterwarnings("error")  # a missing glyph is a warning
def test_plots_show_hangul_and_do_not_typeset_words():
    names = [*AWKWARD, "고양이", r"$\notacommand$"]
    plot = heat_map([[1] * 5] * 5, names, names)
    assert plot._repr_png_().startswith(b"\x89PNG")
    assert [label.get_text() for label in plot.axes[0].get_yticklabels()] == names
