import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from korean_parser import Sentence
from korean_parser.text import segmenter
from korean_parser.text.splitting import Splitter, passages
from parsing_core.running_text import PIECE_WORDS


def split_sentences(chunks, *arguments, **options):
    found = Splitter(*arguments, **options).sentences(passages(chunks))
    return (Sentence.from_spans(*piece) for pieces in found for piece in pieces)


def nfc(text):
    return unicodedata.normalize("NFC", text)


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    "marked",
    [
        "숙제 했어?|나는 다 했어.",
        '27" 화면을 골랐다. |받침대가 낮다.',
        '링크는 https://example.org/x?y=2 이다. |형은 "춥다. 들어가자."라고 말했다.',
        "물가가 2.4%나 뛰었다.",
        "2021. 3. 2. 개강했다. |Prof. Lee가 가르친다.",
        "안내 말씀\n\n|오늘은 닫습니다.",
        "안내 말씀\r\n|오늘은 닫습니다.",
        "우리는 어제 도서관에서\n책을 빌렸다.",
        "방이 넓어요 |또 오고 싶습니다 |추천합니다",
        "도움이 필요 없다고 했다.",
        "좋았다.\ufeff |또 간다.\u3000|정말이다.",
        '"어디 가니?" 하고 물었다. |"집에 간다." |그가 답했다.',
        "맛있어요!! ㅋㅋ |또 올게요~ |감사합니다.",
        "Ⅲ. 결론\n|값은 계속 내렸다.",
        "c. 뚜껑을 닫는다.\n|d. 불을 끈다.",
        "회원[준회원을 포함한다. 이하 같다]은 회비를 낸다.",
        "건물(창고(임시 창고를 포함한다)는 뺀다. 이하 같다)은 신고한다.",
        "참가자는 40명이었다 (중복 제외). |절반은 학생이었다.",
        "이 탑은 고려 때 세워졌다.[3] |높이는 9미터이다.[4]",
        "약국에 갔다 오는 길에 친구를 만났다.",
        "이 노래 진짜 좋다 |매일 듣고 싶다",
        "회의는 3 p.m. 전에 끝난다.",
        '"몇 시니?"|"벌써 아홉 시야."',
        "너무 졸려.|먼저 잘게.",
        "그는… 끝내 오지 않았다.",
        "나. 날짜를 적는다.\n|다. 서명을 한다.\n|라. 봉투에 넣는다.",
        "가) 여권 사본\r|나) 사진 두 장",
        "We met Dr. Kim at noon. |Was he late? |No one knew.",
        '그는 "비가 온다. 들어가자”고 했다. |모두 따랐다.',
    ],
)
def test_sentence_ends(marked, form):
    text = unicodedata.normalize(form, marked.replace("|", ""))
    expected = [part.strip().strip("\ufeff") for part in marked.split("|")]
    assert [nfc(sentence.text) for sentence in split_sentences([text])] == expected


@pytest.mark.parametrize(
    "tokens",
    [
        "1,200.5원|( |약|)|에 |샀다|...",
        "Dr. |Kim은 |3~4일 |' |K-리그|'|를 |본다|?",
        "www.example.org/a?b=1|로 |❤️|👩‍👩‍👧",
        "15|%|가 |먹었\u200b다|.",
    ],
)
def test_tokens_follow_gsd(tokens):
    words = [word for sentence in split_sentences([tokens.replace("|", "")]) for word in sentence]
    assert [word.form for word in words] == [token.strip() for token in tokens.split("|")]


def forms(text, *options):
    return [nfc(word.form) for sentence in split_sentences([text], *options) for word in sentence]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("tokenizer", ["ud", "eojeol"])
@pytest.mark.parametrize(
    "marked",
    [
        "가격이|저렴하고 직원이|친절해요",
        "어제는|친구를|만나서|영화를|보았다",
        "방이 너무 좁아요|ㅠㅠ",
        "진짜 웃김|ㅋㅋㅋ",
        "국립중앙박물관에서 특별전이 열렸다",
    ],
)
def test_missing_spaces_are_found_unless_the_spacing_is_kept(marked, tokenizer, form):
    text = unicodedata.normalize(form, marked.replace("|", ""))
    assert forms(text, tokenizer) == marked.replace("|", " ").split()
    assert forms(text, tokenizer, True) == nfc(text).split()


def test_conllu_gives_back_the_spacing_as_typed():
    [sentence] = split_sentences(["가격이저렴하고 좋아요ㅎㅎ"])
    lines = sentence.to_conllu().splitlines()
    assert lines[1] == "# text = 가격이저렴하고 좋아요ㅎㅎ"
    assert [line.endswith("SpaceAfter=No") for line in lines[2:6]] == [True, False, True, False]


def test_a_line_gets_its_spaces_but_stays_one_sentence():
    line = "비가 왔다. 우산을가져왔다."
    [spans] = Splitter("eojeol").lines([line])
    assert [line[start:end] for start, end in spans] == ["비가", "왔다.", "우산을", "가져왔다."]


def test_texts_in_one_row_do_not_see_each_other():
    texts = ["좋아요", "또갈게요 ", "", "비가\n온다"]
    together = segmenter.probabilities(texts)[2]
    alone = np.concatenate([segmenter.probabilities([text])[2] for text in texts])
    in_text = segmenter.encode(texts)[0]["in_text"][:, 0] == 1
    assert np.allclose(together[in_text], alone[in_text], atol=1e-5)


@given(
    st.text("가다요.?!\"'() \n\r\t\u200b\ufeffa1ㅋ😀\u1100\u1161\u0301~,") | st.text(),
    st.sampled_from(["ud", "eojeol"]),
)
def test_every_visible_character_is_kept_at_its_offset(text, tokenizer):
    words = [word for sentence in split_sentences([text], tokenizer) for word in sentence]
    assert all(text[word.start : word.end] == word.form for word in words)

    def visible(text):
        return [c for c in text if unicodedata.category(c)[0] not in "CZ"]

    assert visible("".join(word.form for word in words)) == visible(text)


def test_a_stream_splits_as_the_whole_text_does():
    text = '형은 "춥다. 들어가자."라고 말했다. 물가가 2.4%나 뛰었다.\n' * 3000
    sentences = list(split_sentences(text[i : i + 777] for i in range(0, len(text), 777)))
    assert len(sentences) == 6000
    assert len({sentence.text for sentence in sentences}) == 2
    assert all(text[w.start : w.end] == w.form for sentence in sentences for w in sentence)


def test_endless_sentences_are_cut_and_endless_words_are_not():
    sentences = list(split_sentences(["그리고 또 " * 20_000]))
    assert sum(map(len, sentences)) == 40_000
    assert max(map(len, sentences)) <= PIECE_WORDS
    assert [len(w.form) for s in split_sentences(["ㅋ" * 200_000]) for w in s] == [200_000]


REVIEWS = ["방이 넓고 깨끗해요", "직원이 친절합니다", "다음에 또 오고 싶어요", "조식은 별로였음"]


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_a_long_text_without_stops_is_cut_alike_however_it_was_saved(gap):
    text = gap.join(REVIEWS * 200)
    ways = [unicodedata.normalize("NFD", text), *(text.replace("\n", e) for e in ("\r", "\r\n"))]
    expected = [sentence.text.split() for sentence in split_sentences([text])]
    assert len(expected) > 600
    for way in ways:
        assert [nfc(sentence.text).split() for sentence in split_sentences([way])] == expected


def test_the_segmenter_reads_any_length_as_it_reads_a_short_one():
    def count(repeats):
        return len(list(split_sentences(["방이넓고깨끗해요.직원이친절합니다." * repeats])))

    assert (count(10), count(3000)) == (20, 6000)
