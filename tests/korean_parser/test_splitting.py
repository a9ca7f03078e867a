import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from korean_parser.sentence import split_sentences
from parsing_core.running_text import PIECE_WORDS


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
        "15|%|가 |밥을\u200b먹었다|.",
    ],
)
def test_tokens_follow_gsd(tokens):
    words = [word for sentence in split_sentences([tokens.replace("|", "")]) for word in sentence]
    assert [word.form for word in words] == [token.strip() for token in tokens.split("|")]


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
