import pickle
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import khasi_chunker
from khasi_chunker import transform
from khasi_chunker.sentence import split_sentences
from tests.support import on_keras, run_python

TEXT = "Ki khynnah ki la ïohi ïa ka ïing bad i'u kñi. Phi kwah aiu? "
TEXT += "Dr. J. Lyngdoh u don khat-ar tylli."


@pytest.fixture(scope="module")
def chunker():
    return khasi_chunker.load()


def analysis(sentences):
    return [(sentence.pos, sentence.tags) for sentence in sentences]


def test_chunks_with_offsets(chunker):
    [sentence] = chunker.chunk("  Ka miaw ka leit sha wah.")
    assert [chunk[:4] for chunk in sentence.chunks] == [
        ("NP", "Ka miaw", 2, 9), ("VP", "leit", 13, 17), ("NP", "wah", 22, 25),
    ]  # fmt: skip


def test_the_papers_sample(chunker):
    [sentence] = chunker.chunk("Tiap tang shu poi ha bri, u slap u sdang hap.")
    assert " ".join(transform(sentence.pos, sentence.tags)) == (
        "RB.O RB.O RB.O V_VM.B-VP IN.O N_NN.B-NP RD_PUNC.O PR_PRP_M.B-NP N_NN.I-NP PR_PRP.O "
        "V_VM.B-VP V_VM.B-VP RD_PUNC.O"
    )


@pytest.mark.parametrize("retype", [str, str.lower, str.upper])
@pytest.mark.parametrize(
    "chunked",
    [
        "[NP U Prof. H. Lyngdoh] u [VP la leit] sha [NP Shillong] .",
        "[NP Mawsynram] ka [VP don] ha [NP Meghalaya] .",
        "[NP U Dr. P. N. Syiem] u [VP la ong] ba [NP ka NEHU] kan [VP pynlong] [NP ka seminar] .",
    ],
)
def test_names_titles_and_loans_with_any_capitals(chunker, chunked, retype):
    [sentence] = chunker.chunk(retype(re.sub(r"\[.P |\]", "", chunked)))
    assert sentence.to_brackets().lower() == chunked.lower()


def test_news_is_chunked_well(chunker, real_corpora):
    assert khasi_chunker.evaluate("khasi-news:dev", chunker).f1 > 89


@pytest.mark.parametrize(
    "retyped",
    [
        TEXT.upper(),
        TEXT.lower(),
        TEXT.replace("ï", "i").replace("ñ", "n"),
        TEXT.replace("'", "’").replace(" ", "\xa0"),
        unicodedata.normalize("NFD", TEXT),
    ],
)
def test_ways_of_typing_are_alike_and_come_back_as_typed(chunker, retyped):
    sentences = chunker.chunk(retyped)
    assert [*map(len, sentences)] == [12, 4, 8]
    assert analysis(sentences) == analysis(chunker.chunk(TEXT))
    assert all(retyped[w.start : w.end] == w.form for sentence in sentences for w in sentence)


def test_keras_the_export_and_a_pickled_copy_agree(chunker):
    for other in (on_keras(khasi_chunker.load()), pickle.loads(pickle.dumps(chunker))):
        assert analysis(other.chunk(TEXT)) == analysis(chunker.chunk(TEXT))


def test_chunking_imports_no_framework():
    code = "import sys, khasi_chunker as k; k.load().chunk('ka'); print(*sys.modules)"
    assert not {b"tensorflow", b"keras"} & set(run_python("-c", code, check=True).stdout.split())


@given(st.text("kaï'’-.?1 \n\r\u200b\u0308ইা😀") | st.text())
def test_every_visible_character_is_kept_at_its_offset(text):
    words = [word for sentence in split_sentences([text]) for word in sentence]
    assert all(text[word.start : word.end] == word.form for word in words)

    def visible(text):
        return [c for c in text if unicodedata.category(c)[0] not in "CZ"]

    assert visible("".join(word.form for word in words)) == visible(text)
