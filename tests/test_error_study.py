from dataclasses import replace

import pytest

import khasi_chunker
import korean_parser
from tests.support import KOREAN_SAMPLE


def test_the_parsers_errors_are_counted_and_drawn():
    parser = korean_parser.load()
    gold = parser.parse("비가 온다. 나는 어제 시장에서 작은 생선을 샀다. 눈이 온다.")
    gold[1][0].label, gold[1][1].head, gold[2][0].label = "iobj", 3, "iobj"
    study = korean_parser.study_errors(gold, parser)
    assert study.confusions().values.tolist() == [["iobj", "nsubj", 2]]
    assert study.by_length().to_dict("index") == {
        "1-5": {"accuracy": pytest.approx(500 / 6), "words": 6},
        "6-10": {"accuracy": pytest.approx(500 / 7), "words": 7},
    }
    worst = study.worst(1)
    assert "생선을" in worst and "눈이" not in worst
    assert worst.count('fill="none" stroke="#d1342b"') == 2
    assert "눈이" in study.worst(1, max_words=5)
    assert [text.get_text() for text in study.plot_confusions().axes[0].texts] == ["2"]


def test_the_study_agrees_with_evaluate():
    words = korean_parser.study_errors(KOREAN_SAMPLE, "sejong").words
    uas = korean_parser.evaluate(KOREAN_SAMPLE, "sejong").uas
    assert 100 * words["right head"].mean() == pytest.approx(uas) != 100


def test_the_chunkers_errors_are_counted_and_a_perfect_score_still_plots():
    right = khasi_chunker.load().chunk("Ka miaw ka leit. U ksew u bam ja.")
    gold = [right[0], replace(right[1], tags=["B-NP", "I-NP", "O", "B-VP", "O", "O"])]
    study = khasi_chunker.study_errors(gold)
    assert study.confusions().values.tolist() == [["O", "B-NP", 1]]
    assert "ksew" in study.worst() and "miaw" not in study.worst()
    perfect = khasi_chunker.study_errors(right)
    assert perfect.confusions().empty
    [confusions] = perfect.plot_confusions().axes
    assert not confusions.texts and not confusions.images[0].get_array().any()
    [lengths] = study.plot_by_length().axes
    assert list(lengths.lines[0].get_xdata()) == ["1-5", "6-10"]
    assert list(lengths.lines[0].get_ydata()) == pytest.approx([100, 500 / 6])
