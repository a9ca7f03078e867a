import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import classification_report, f1_score, precision_score, recall_score

import khasi_chunker
from khasi_chunker import Sentence, restore, score, transform
from khasi_chunker.bio import chunk_spans, may_follow, only_np_and_vp, repaired
from tests.support import KHASI_SAMPLE

TAG = st.sampled_from(["O", "B-NP", "I-NP", "B-VP", "I-VP", "I-A-B"])


@given(st.lists(st.lists(st.tuples(TAG, TAG), min_size=1, max_size=8), min_size=1, max_size=4))
def test_agrees_with_seqeval(rows):
    gold, guess = ([["B-NP"], *([pair[i] for pair in row] for row in rows)] for i in (0, 1))
    scores = score(
        *([Sentence(["w"] * len(tags), None, tags) for tags in s] for s in (gold, guess))
    )
    expected = [100 * metric(gold, guess) for metric in (precision_score, recall_score, f1_score)]
    assert [scores.precision, scores.recall, scores.f1] == pytest.approx(expected)
    report = classification_report(gold, guess, output_dict=True, zero_division=0)
    for kind, matches in scores.by_type.items():
        expected = [100 * report[kind][name] for name in ("precision", "recall", "f1-score")]
        assert [matches.precision, matches.recall, matches.f1] == pytest.approx(expected)


@given(st.lists(TAG))
def test_repair_keeps_the_chunks_and_gives_valid_bio(tags):
    fixed = repaired(tags)
    assert chunk_spans(fixed) == chunk_spans(tags)
    assert all(map(may_follow, ["O", *fixed], fixed))


def test_reduction_keeps_neighbouring_verb_groups_apart():
    tags = ["B-NP", "B-VGNF", "I-VGF", "I-VGF", "B-BLK", "B-PP"]
    assert only_np_and_vp(tags) == ["B-NP", "B-VP", "B-VP", "I-VP", "O", "O"]


def test_transformation_and_its_inverse():
    pos, tags = ["N_NN", "."], ["B-NP", "O"]
    assert transform(pos, tags) == ["N_NN.B-NP", "..O"]
    assert restore(transform(pos, tags)) == (pos, tags)


def test_sentences_are_not_scored_against_themselves():
    gold = khasi_chunker.read_corpus(KHASI_SAMPLE)
    with pytest.raises(khasi_chunker.InputError, match="the gold sentences themselves"):
        khasi_chunker.score(gold, khasi_chunker.load().chunk_sentences(gold))


def test_a_file_without_chunks_is_not_scored(write):
    with pytest.raises(khasi_chunker.InputError, match="line 1: there are no chunks"):
        khasi_chunker.evaluate(write("Ka/PR_PRP_M miaw/N_NN\n"))


@pytest.mark.parametrize(
    "use", [khasi_chunker.HmmChunker, lambda s: khasi_chunker.HmmTagger(s).tag(["ka"])]
)
def test_the_hmms_need_pos_tags(use):
    with pytest.raises(khasi_chunker.InputError, match="POS"):
        use([khasi_chunker.Sentence(["ka"], None, ["O"])])
