import io
import random

import pytest
from udtools import udeval

import korean_parser
from korean_parser import read_treebank, score
from tests.support import KOREAN_SAMPLE


def official(gold, parsed):
    files = [io.StringIO("".join(s.to_conllu() for s in sentences)) for sentences in (gold, parsed)]
    scores = udeval.evaluate(*(udeval.load_conllu(file, "test", {}) for file in files))
    return [100 * scores[name].f1 for name in ("UAS", "LAS", "UPOS", "XPOS")]


@pytest.mark.parametrize("seed", range(5))
def test_agrees_with_the_official_scorer(seed):
    gold, parsed, rng = (
        read_treebank(KOREAN_SAMPLE),
        read_treebank(KOREAN_SAMPLE),
        random.Random(seed),
    )
    for sentence in parsed:
        root = next(word for word in sentence if word.head == 0)
        for word in sentence:
            if word.head and rng.random() < 0.5:
                word.head = root.id
            word.label = rng.choice([word.label, word.label, word.label + ":x", "obj"])
    scores = score(gold, parsed)
    assert [scores.uas, scores.las, scores.upos, scores.xpos] == pytest.approx(
        official(gold, parsed)
    )
    assert scores.las_full < scores.las < scores.uas < 100


def test_agrees_with_the_official_scorer_on_raw_text(real_corpora):
    gold = read_treebank("ud-korean-gsd:dev")[:300]
    parser = korean_parser.load()
    parsed = parser.parse(" ".join(sentence.text for sentence in gold))
    assert len(parsed) != len(gold)
    scores = korean_parser.evaluate(gold, parser, raw_text=True)
    assert [scores.uas, scores.las, scores.upos, scores.xpos] == pytest.approx(
        official(gold, parsed)
    )


def test_scores_by_label_and_length():
    gold, parsed = read_treebank(KOREAN_SAMPLE)[1:2], read_treebank(KOREAN_SAMPLE)[1:2]
    parsed[0][0].head = 2  # the subject's arc shrinks from 3 words to 1
    parsed[0][1].label = "obj"
    scores = score(gold, parsed)
    assert (scores.uas, scores.las) == (80, 60)
    assert vars(scores.by_label["obj"]) == {"gold": 1, "predicted": 2, "correct": 1}
    assert vars(scores.by_length["1"]) == {"gold": 3, "predicted": 4, "correct": 2}
    assert scores.uas_by_length["1"].correct == 3
    assert scores.uas_by_label["amod"] == 100
    assert scores.by_length["3-6"].recall == scores.uas_by_label["nsubj"] == 0


def test_scores_by_depth():
    gold, parsed = read_treebank(KOREAN_SAMPLE)[1:2], read_treebank(KOREAN_SAMPLE)[1:2]
    assert [word.head for word in gold[0]] == [4, 3, 4, 0, 4]
    parsed[0][2].head = 1  # the word below it is now deeper, but still has the right head
    assert score(gold, parsed).las_by_depth == pytest.approx({"root": 100, "1": 200 / 3, "2": 100})


def test_sentences_are_not_scored_against_themselves():
    gold = read_treebank(KOREAN_SAMPLE)
    with pytest.raises(korean_parser.InputError, match="the gold sentences themselves"):
        score(gold, korean_parser.load().parse_sentences(gold))


def test_other_sentences_than_the_gold_ones_are_refused():
    with pytest.raises(korean_parser.InputError, match="different words, from '비가온다"):
        score(read_treebank(KOREAN_SAMPLE), read_treebank(KOREAN_SAMPLE)[::-1])


def test_tags_and_lemmas_are_the_models_own():
    [gold] = korean_parser.load().parse("고양이가 생선을 먹었다.")
    gold[0].upos, gold[1].xpos, gold[0].lemma, gold[1].lemma = "X", "X+JKO", "개", "_"
    gold[2].lemma = "먹+었+다"  # morphemes count as the dictionary form that they spell
    scores = korean_parser.evaluate([gold])
    assert (scores.upos, scores.xpos, scores.lemmas) == (75, 75, pytest.approx(200 / 3))
    assert "UPOS 75.00  XPOS 75.00  lemmas 66.67" in str(scores)
    without = korean_parser.evaluate([gold], "paper-demo")
    assert (without.upos, without.xpos, without.lemmas) == (None, None, None)
