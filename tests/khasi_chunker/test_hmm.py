import math
from itertools import product

import numpy as np
import pytest

import khasi_chunker
from khasi_chunker import HmmChunker, HmmTagger, Sentence, read_corpus
from khasi_chunker.paper import hmm
from tests.support import KHASI_SAMPLE


@pytest.mark.parametrize("seed", range(4))
def test_viterbi_agrees_with_brute_force(seed, monkeypatch):
    monkeypatch.setattr(hmm, "BEAM", math.inf)
    random, model = np.random.default_rng(seed), hmm.Hmm()
    for _ in range(25):
        model.count(random.choice([*"xyz"], 4).tolist(), random.choice([*"ABC"], 4).tolist())
    symbols = [*random.choice([*"xyz"], 4).tolist(), "unseen"]

    def score(states):
        padded = ["", "", *states, ""]
        moves = sum(model.transition_score(*padded[i : i + 3]) for i in range(len(padded) - 2))
        pairs = zip(symbols, states, strict=True)
        return moves + sum(model.emission_scores(x).get(state, -math.inf) for x, state in pairs)

    assert score(model.decode(symbols)) == pytest.approx(max(map(score, product("ABC", repeat=5))))
    assert sum(
        math.exp(model.transition_score("A", "B", s)) for s in ["", *"ABC"]
    ) == pytest.approx(1)


def test_tagger_uses_context_and_prefixes():
    tagger = HmmTagger(read_corpus(KHASI_SAMPLE))
    assert tagger.tag("Ka blang ka bam ja .".split())[:3] == ["PR_PRP_M", "N_NN", "PR_PRP"]
    words = {"jingpule": "N", "jingtrei": "N", "pynbha": "V", "pyndep": "V"}
    tagger = HmmTagger([Sentence([word], [tag]) for word, tag in words.items()])
    assert [tagger.tag([word]) for word in ("jingbam", "pynbam")] == [["N"], ["V"]]


def test_chunker_learns_the_sample_and_survives_new_tags():
    chunker = HmmChunker(read_corpus(KHASI_SAMPLE))
    assert khasi_chunker.evaluate(KHASI_SAMPLE, chunker).f1 == 100
    [sentence] = chunker.chunk_sentences([Sentence(["a", "b"], ["NEW", "V_VM"])])
    assert len(sentence.tags) == 2
