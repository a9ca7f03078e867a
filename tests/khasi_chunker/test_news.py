import pytest

from khasi_chunker import InputError, read_corpus
from khasi_chunker.bio import repaired
from khasi_chunker.formats.standoff import news_sentences, rejoined


@pytest.mark.parametrize(
    ("split", "running"),
    [
        ("Ngi n leit ba n peit", "Ngin leit ban peit"),
        ("ki yn wan ba yn bam", "kin wan ban bam"),
        ("ka m dei ka ba khraw", "kam dei kaba khraw"),
        ("ki ba n wan ha ba slap", "ki ban wan haba slap"),
        ("u ong ba u n ym wan", "u ong ba un ym wan"),
        ("mynta yn sa wan", "mynta yn sa wan"),
        ("khat - ar tylli", "khat-ar tylli"),
        ("ka ja - ka doh -", "ka ja - ka doh -"),
        ("- n", "- n"),
        ("", ""),
    ],
)
def test_split_forms_are_rejoined(split, running):
    words = rejoined([(form, "CMN") for form in split.split()])
    assert " ".join(form for form, _ in words) == running


def test_tags_become_ours(tmp_path, monkeypatch):
    folder = tmp_path / "khasi-news"
    folder.mkdir()
    (folder / "text.txt").write_bytes("\ufeffKi miaw ki m ïa bam ruh\r\n\r\n".encode())
    (folder / "tags.txt").write_bytes(b"3PPG CMN 3PPG Neg IN TRV COC\r\n\r\n")
    monkeypatch.setenv("PARSERS_DATA", str(tmp_path))
    sentence, blank = news_sentences()
    assert sentence.forms == ["Ki", "miaw", "kim", "ïa", "bam", "ruh"]
    assert sentence.pos == ["PR_PRP_M", "N_NN", "PR_PRP", "V_VAUX", "V_VM", "RB"]
    assert not blank.forms


def test_chunks_fit_the_words_and_parts_follow_the_blocks(real_corpora):
    blocks = {"train": set(range(8)), "dev": {8}, "test": {9}}
    for split, size in {"train": 2128, "dev": 277, "test": 253}.items():
        sentences = read_corpus("khasi-news", split)
        assert len(sentences) == size
        assert {(int(s.source.split()[-1]) - 1) // 20 % 10 for s in sentences} == blocks[split]
        for sentence in sentences:
            assert len(sentence.forms) == len(sentence.pos) == len(sentence.tags)
            assert sentence.tags == repaired(sentence.tags)
            assert not any(w.form in ",()" and w.chunk != "O" for w in sentence)


def test_a_wrong_part_is_named():
    with pytest.raises(InputError, match="khasi-news has no part 'text'; it has: train, dev, test"):
        read_corpus("khasi-news:text")
