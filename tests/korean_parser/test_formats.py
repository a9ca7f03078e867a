import contextlib
import csv
import io
import json
import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from korean_parser import InputError, Sentence, read_treebank
from korean_parser.formats import stream_treebank
from parsing_core.files.text import GivenText

CONLLU = """# newdoc
# text = 못 가!
1-2\t못가\t_\t_\t_\t_\t_\t_\t_\t_
1\t못\t못\tADV\tMAG\t_\t2\tadvmod\t_\t_
2\t가\t가+아\tVERB\tVV+EF\tMood=Imp\t0\troot\t0:root\tSpaceAfter=No
2.1\t가\t_\t_\t_\t_\t_\t_\t2:conj\t_
3\t!\t!\tPUNCT\tSF\t_\t2\tpunct\t_\t_

1\t뉴 욕\t_\t_\t_\t_\t0\troot\t_\t_
2\t_\t_\t_\t_\t_\t1\tdep\t_\t_

"""
KLUE = """## 칼럼명 : INDEX\tWORD_FORM\tLEMMA\tPOS\tHEAD\tDEPREL
## demo_1\t"비가 온다.
1\t"비가\t" 비 가\tSS+NNG+JKS\t2\tNP_SBJ
2\t온다.\t오 ㄴ다 .\tVV+EF+SF\t0\tVP"""
SEJONG_CONLL = """#SENTID:7-Q1
#ORGSENT:"비가 온다.
1\t"비가\t비 가\tNOUN\tNNG+JKS\t_\t2\tNP_SBJ\t-\t-
2\t온다.\t오 ㄴ다 .\tVERB\tVV+EF+SF\t_\t0\tVP\t-\t-


"""
NIKL_WORDS = [
    {"word_id": 1, "word_form": '"비가', "head": 2, "label": "NP_SBJ", "dependent": [2]},
    {"word_id": 2, "word_form": "온다.", "head": -1, "label": "VP"},
]
NIKL = json.dumps(
    {"document": [{"sentence": [{"form": ""}, {"form": '"비가 온다.', "DP": NIKL_WORDS}]}]}
)
SEJONG = """<!DOCTYPE tei.2 SYSTEM "tei2.dtd">
<teiHeader>
<body>
; 누나가 "눈이 온다"고 했다.
(S\t(NP_SBJ 누나/NNG + 가/JKS)
\t(VP\t(S_CMP\t(S (L "/SS)
\t\t(S (S (NP_SBJ 눈/NNG + 이/JKS) (VP 오/VV + ᆫ다/EC)) (R "/SS))) (X_CMP 고/JKQ))
\t\t(VP 하/VV + 았/EP + 다/EF + ./SF)))

; Q1 물(水) 1/2+1
(NP (NP (NP+물/NNG) (NP_PRN (L (/SS) (NP (NP 水/SH) (R )/SS))))
\t(NP 1/SN + //SP + 2/SN + +/SW + 1/SN))

; 끊긴 나무
(NP (VP_MOD 끊기/VV + ᆫ/ETM)
</body>
"""


def triples(sentence):
    return [(word.form, word.head, word.label) for word in sentence]


@pytest.mark.parametrize(
    "text",
    [
        CONLLU,
        CONLLU.rstrip(),
        CONLLU[:-1],
        CONLLU.replace("\n\n", "\n\n\n"),
        CONLLU.replace("\n", "\r\n"),
        "\ufeff" + CONLLU.replace("\n\n", "\n\n\ufeff"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_conllu_comes_back_unchanged(write, text, encoding):
    sentences = read_treebank(write(text, encoding=encoding))
    assert [len(sentence) for sentence in sentences] == [3, 2]
    assert "".join(sentence.to_conllu() for sentence in sentences) == CONLLU


@pytest.mark.parametrize("text", [KLUE, SEJONG_CONLL, NIKL])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_eojeol_formats_agree(write, text, encoding):
    [sentence] = read_treebank(write(text, encoding=encoding))
    assert triples(sentence) == [('"비가', 2, "NP_SBJ"), ("온다.", 0, "VP")]


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_a_treebank_that_has_been_through_a_spreadsheet(write, quoting):
    forms = ['"', ",", "1,000", '"네"', '비가"', '"""왜"""']
    rows = [["# text = " + " ".join(forms)]]
    rows += [[i, form, *"____", i - 1, "dep", *"__"] for i, form in enumerate(forms, 1)] + [[]]
    clean = "".join("\t".join(map(str, row)) + "\n" for row in rows)
    saved = io.StringIO()
    writer = csv.writer(saved, delimiter="\t", quoting=quoting)
    writer.writerows([*row, *[""] * (10 - len(row))] for row in rows * 2)
    excel = re.sub(r"(?<=\t)[\d,]*,\d*(?=\t)", r'"\g<0>"', saved.getvalue())  # it quotes commas too
    for text in (clean * 2, excel):
        assert [sentence.to_conllu() for sentence in read_treebank(write(text))] == [clean] * 2


WORDS = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=5)


@given(st.lists(st.lists(WORDS, min_size=1, max_size=6), min_size=1, max_size=3))
def test_any_words_survive_conllu(tokens):
    tokens = [[unicodedata.normalize("NFC", form) for form in forms] for forms in tokens]
    text = "".join(Sentence.from_tokens(forms).to_conllu() for forms in tokens)
    sentences = list(stream_treebank(GivenText("text", text=text)))
    assert [[word.form for word in sentence] for sentence in sentences] == tokens
    assert "".join(sentence.to_conllu() for sentence in sentences) == text


def test_json_may_be_one_endless_line(write):
    [sentence] = read_treebank(write("\n" + NIKL.replace("{", "{" + " " * 2_000_000, 1)))
    assert len(sentence) == 2


def test_sejong_trees_become_dependencies(write):
    quoted, symbols, broken = read_treebank(write(SEJONG.replace("\n", "\r\n"), encoding="utf-16"))
    assert triples(quoted) == [
        ("누나가", 4, "NP_SBJ"), ('"눈이', 3, "NP_SBJ"), ('온다"고', 4, "VP_CMP"),
        ("했다.", 0, "VP"),
    ]  # fmt: skip
    assert [(word.form, word.head, word.xpos) for word in symbols] == [
        ("물(水)", 2, "NNG+SS+SH+SS"),
        ("1/2+1", 0, "SN+SP+SN+SW+SN"),
    ]
    assert [word.head for word in broken] == [None, None]
    assert broken.source.endswith("line 14")


@pytest.mark.parametrize("stray", ["", ")", ".", " \x1a"])
@pytest.mark.parametrize(
    ("form", "leaves", "label"),
    [
        ("3년)는", "(NP 3/SN + 년/NNB) (R_PRN )/SS) (X_SBJ 는/JX)", "NP_SBJ"),
        ('"비가"', '(L "/SS) (NP_SBJ 비/NNG + 가/JKS) (R "/SS)', "NP_SBJ"),
        ("는", "(X_SBJ 는/JX)", "X_SBJ"),
    ],
)
def test_an_eojeol_of_several_leaves_is_labelled_as_in_klue(write, form, leaves, label, stray):
    [sentence] = read_treebank(write(f"; {form} 가\n(S (NP {leaves}) (VP 가/VV)){stray}"))
    assert triples(sentence) == [(form, 2, label), ("가", 0, "VP")]


def test_a_klue_sentence_wins_over_a_reformatted_row(write):
    rows = "1\t0.90%\t_\t_\t2\tNP\n2\t올랐다.\t_\t_\t0\tVP"
    [sentence] = read_treebank(write(f"## s1\t0.9% 올랐다.\n{rows}"))
    assert (sentence.text, sentence[0].form) == ("0.9% 올랐다.", "0.9%")


def test_a_space_after_a_form_is_not_part_of_it(write):
    [sentence] = read_treebank(write("1\t비 \t_\t_\t_\t_\t0\troot\t_\tSpaceAfter=No\n"))
    assert (sentence.text, sentence[0].form) == ("비", "비")


def test_deep_brackets_need_no_recursion(write):
    [sentence] = read_treebank(write("; 비\n" + "(S " * 2000 + "(NP 비/NNG)" + ")" * 2000))
    assert triples(sentence) == [("비", 0, "NP")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CONLLU.replace("\tpunct\t_\t_", ""), "line 7: found 7 fields"),
        (CONLLU.replace("\t2\tadvmod", "\ttwo\tadvmod"), "line 4: the head is 'two'"),
        (CONLLU.replace("\n\n1", "\n1"), "line 8: expected word 4"),
        (KLUE + "\textra", "line 4: found 7 fields"),
        (NIKL[:-5], "line 1: this is not valid JSON"),
        (NIKL.replace("word_form", "form"), "sentence 2: cannot read it"),
        ("\n비가 온다.", "line 2: this is not a treebank"),
        ("", "has no sentences"),
    ],
)
def test_bad_input_is_named(write, text, message):
    with pytest.raises(InputError, match=f"input.txt.*{message}"):
        read_treebank(write(text))


@settings(max_examples=1000)
@given(st.sampled_from([CONLLU, KLUE, SEJONG_CONLL, NIKL, SEJONG]), st.data())
def test_damaged_files_give_sentences_or_our_error(text, data):
    for _ in range(3):
        start = data.draw(st.integers(0, len(text)))
        junk = data.draw(st.text('\t\n ()/+;#"-_01²{}[],:비A', max_size=3))
        text = text[:start] + junk + text[start + data.draw(st.integers(0, 12)) :]
    with contextlib.suppress(InputError):
        for sentence in stream_treebank(GivenText("fuzz", text=text)):
            tokens = re.findall(r"(?m)^\d+-\d+\t([^\t\n]+)", text)  # of several words
            assert all(sentence.text[w.start : w.end] in (w.form, *tokens) for w in sentence)


@pytest.mark.parametrize(
    ("name", "count"),
    [("ud-korean-gsd:test", 989), ("ud-korean-kaist:dev", 2066), ("klue-dp:test", 2000)],
)
def test_real_treebanks_are_read_whole(real_corpora, name, count):
    assert len(read_treebank(name)) == count


def test_a_multiword_token_keeps_its_text(write):
    rows = ["1 Vengo 0", "2-3 del _", "2 de 4", "3 el 4", "4 mercado 1"]
    lines = ["{}\t{}\t_\t_\t_\t_\t{}\t_\t_\t_\n".format(*row.split()) for row in rows]
    for comment in ("# text = Vengo del mercado\n", ""):
        [sentence] = read_treebank(write(comment + "".join(lines)))
        assert sentence.text == "Vengo del mercado"
        assert [sentence.text[w.start : w.end] for w in sentence] == "Vengo del del mercado".split()
