"""Which label may stand where, and what a confidence means."""

import numpy as np
import pytest

import korean_parser
from korean_parser import Sentence
from korean_parser.calibration import fit_calibration
from korean_parser.scheme import Scheme


def scheme_of(*trees):
    scheme, sentences = Scheme(), []
    for labels in trees:  # the last word is the root
        sentence = Sentence.from_tokens(["말"] * len(labels))
        for word, label in zip(sentence, labels, strict=True):
            word.head, word.label = (word.id + 1) % (len(labels) + 1), label
        sentences.append(sentence)
    scheme.learn(sentences)
    return scheme


@pytest.mark.parametrize(
    ("trees", "on_root", "on_others"),
    [
        ([["nsubj", "root"], ["root", "advcl"]], {"root"}, {"nsubj"}),
        ([["nsubj", "obj", "ROOT"]], {"ROOT"}, {"nsubj", "obj"}),
        ([["nsubj", "dep"]], {"root"}, {"nsubj"}),
        ([["root"]], {"root"}, {"dep"}),
        ([["NP_SBJ", "VP", "VP"], ["NP"]], {"VP", "NP"}, {"NP_SBJ", "VP"}),
        ([["_", "_"]], {"_"}, {"_"}),
    ],
)
def test_under_ud_root_is_on_the_root_alone_whatever_training_saw(trees, on_root, on_others):
    scheme = Scheme.from_dict(scheme_of(*trees).to_dict())
    scores = np.random.default_rng(0).normal(size=(200, 2, len(scheme.labels)))
    labels = scheme.best_labels(scores, np.tile([True, False], (200, 1)))
    assert (set(labels[:, 0]), set(labels[:, 1])) == (on_root, on_others)


def test_calibration_recovers_how_overconfident_a_network_is():
    random = np.random.default_rng(0)
    log_odds = random.normal(3, 2, 20_000)
    right = random.random(20_000) < 1 / (1 + np.exp(-(0.5 * log_odds - 0.3)))
    probabilities = 1 / (1 + np.exp(-log_odds))
    assert fit_calibration(probabilities, right) == pytest.approx((0.5, -0.3), abs=0.06)
    assert (fit_calibration(probabilities, right | True).apply(probabilities) > 0.5).mean() > 0.99


def test_the_shipped_confidence_is_off_by_under_two_points(real_corpora):
    gold = korean_parser.read_treebank("ud-korean-gsd:test")
    parsed = list(korean_parser.load().parse_sentences(s.without_annotation() for s in gold))
    pairs = [pair for both in zip(gold, parsed, strict=True) for pair in zip(*both, strict=True)]
    confidence = np.array([word.confidence for _, word in pairs])
    right = np.array([truth.head == word.head for truth, word in pairs])
    bins = np.minimum(confidence * 10, 9).astype(int)
    assert np.abs(np.bincount(bins, confidence - right)).sum() / len(pairs) < 0.02
    assert all((word.label == "root") == (word.head == 0) for _, word in pairs)
