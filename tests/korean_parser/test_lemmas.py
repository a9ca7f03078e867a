from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import korean_parser
from korean_parser import BEST, Schedule, Sentence, Word
from korean_parser.scheme import Scheme
from korean_parser.text.lemmas import apply_edit, find_edit, likeliest_lemma, treebank_lemma

WORDS = [
    ("좋았어요", "좋+았+어요", "VA+EP+EF", "좋다"),
    ("깨끗했고,", "깨끗 하 였 고 ,", "XR+XSA+EP+EC+SP", "깨끗하다"),
    ("직원들이", "직원+들+이", "NNG+XSN+JKS", "직원들"),
    ("'바다'를", "' 바다 ' 를", "SS+NNG+SS+JKO", "바다"),
    ("숙소입니다", "숙소+이+ㅂ니다", "NNG+VCP+EF", "숙소"),
    ("고마워", "고맙+어", "VA+EF", "고맙다"),
    ("몰라서", "모르+아서", "pvg+ecs", "모르다"),
    ("학생이다", "학생+이+다", "ncn+jp+ef", "학생"),
    ("먹어봤다", "먹+어+보+았+다", "VV+EC+VX+EP+EF", "먹다"),
    ("지었다", "짓다", "VV+EP+EF", "짓다"),  # as the parser itself writes it
    ("+", "+", "SW", "+"),
    (".", ".", "SF", "."),
]


@pytest.mark.parametrize(("form", "field", "xpos", "lemma"), WORDS)
def test_morphemes_give_a_lemma_and_an_edit_that_makes_it(form, field, xpos, lemma):
    assert treebank_lemma(field, xpos) == lemma
    assert apply_edit(form, find_edit(form, field, xpos)) == lemma


def test_words_that_inflect_alike_share_an_edit():
    assert apply_edit("조용했습니다", find_edit("깨끗했고", "깨끗하다", "_")) == "조용하다"
    assert (
        apply_edit("업데이트했지", find_edit("다운로드했고", "다운로드하다", "_")) == "업데이트하다"
    )


def test_a_known_noun_keeps_what_looks_like_its_particle():
    rows = [
        ("해상도가", "해상도"),
        ("길이를", "길이"),
        ("길이", "길"),
        ("길이", "길"),
        ("방이", "방"),
    ]
    words, scheme = [Word(1, form, lemma=lemma, xpos="NNG") for form, lemma in rows], Scheme()
    scheme.learn_morphology([Sentence.from_words(words)], 1)
    assert scheme.nouns == {"해상도"}
    edits, scores = ["1||", "0||"], np.array([3, 0])
    assert likeliest_lemma("해상도", edits, scores, set(), is_noun=True) == "해상도"
    assert likeliest_lemma("해상도", edits, 10 * scores, set(), is_noun=True) == "해상"


def test_an_edit_that_does_not_fit_gives_way_to_the_next():
    edits = [find_edit("했다", "하다", "_"), "5||", "1||"]
    assert likeliest_lemma("방이", edits, np.array([3, 2, 1]), set()) == "방"
    assert likeliest_lemma("방", edits, np.array([3, 2, 1]), set()) == "방"


@pytest.mark.parametrize(
    ("lead", "verbs", "lemma"),
    [(1, {"들다"}, "들다"), (9, {"들다"}, "들수다"), (1, set(), "들수다")],
)
def test_a_verb_that_training_never_showed_needs_a_clear_lead(lead, verbs, lemma):
    edits = [find_edit("들수록", verb, "_") for verb in ("들수다", "들다")]
    assert likeliest_lemma("들수록", edits, np.array([lead, 0]), verbs) == lemma


@given(st.text("가했워다a1'|ㅋ\u200b", min_size=1), st.permutations(range(len(WORDS))))
def test_no_lemma_is_empty_or_has_a_loose_letter(form, scores):
    edits = [find_edit(*word[:3]) for word in WORDS]
    lemma = likeliest_lemma(form, edits, np.array(scores), {"좋다"})
    assert lemma
    assert not any("\u1100" <= letter <= "\u11ff" for letter in lemma)


def test_a_treebank_with_morphemes_teaches_lemmas_and_only_blanks_are_filled(tmp_path):
    words = [
        Word(i, form, head=(i + 1) % 7, label="dep", lemma=field, xpos=xpos)
        for i, (form, field, xpos, _) in enumerate(WORDS[:6], 1)
    ]
    corpus = [Sentence.from_words(words)] * 20
    settings = replace(BEST, encoder_units=16, rare_dropout=0, dropout=0, feature_dropout=0)
    schedule = Schedule(20, learning_rate=0.02)
    korean_parser.train(
        corpus,
        out=tmp_path,
        preset=replace(settings, tag_weight=3.0, schedule=schedule),
        progress=False,
    )
    sentence = corpus[0].without_annotation()
    sentence[0].lemma = "given"
    parser = korean_parser.load(tmp_path)
    [parsed] = parser.parse_sentences([sentence])
    assert parser.scheme.verbs >= {"좋다", "깨끗하다", "고맙다"}
    assert "숙소" not in parser.scheme.verbs
    assert [word.lemma for word in parsed] == ["given", *(word[3] for word in WORDS[1:6])]
