"""Find where sentences end in running Korean text."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

from korean_parser.text.tokens import ABBREVIATION, INVISIBLE_CHARACTER, URL
from parsing_core.running_text import short_line


def _closed_by(syllable: str) -> str:
    """Every syllable with the same final consonant as this one, which is 가 plus a consonant."""
    return "".join(chr(code) for code in range(ord(syllable), ord("힣") + 1, 28))


_CLOSERS = r"""["'”’」』》〉)\]]"""
_DECORATION = r"[~^;ㅋㅎㅠㅜ♡♥☆★\u2600-\u27bf\U0001f300-\U0001faff\ufe0f]"
# Where a sentence may end: at a stop, a syllable that closes verbs, a question that has no mark
# (어디 있어), a blank line or a line break. `_is_end` decides.
_CANDIDATE = re.compile(
    rf"(?P<stop>[.?!…。？！]+{_CLOSERS}*(?: ?{_DECORATION}+(?!\S))?)"
    r"|(?P<ending>[다요죠줘까봐음함임됨님줌듯당용여짱네니냐야라오때래]"
    rf"(?:{_DECORATION}+|(?=\s))(?: {_DECORATION}+(?!\S))?)"
    r"|(?P<question>(?:어디|얼마|몇|뭐|누구|언제|어떻)\w{0,5} (?:\w{1,9} )?\w{0,9}"
    r"(?:있[어지나]|걸[려리]니?|막[혀히]니?"
    r"|멀어|열어|[되가와]니|돼|되지(?! [않못])|[시로일분마]야|(?<= )해)(?=\s))"
    r"|(?P<blank>\n[^\S\n]*\n|\r[^\S\r]*\r|\u2029)|(?P<line>\r?\n|\r)"
)
# Quotations, brackets and addresses, inside which no sentence ends. A quotation mark opens one
# only at the start of a word, so 32" does not.
_ENCLOSED = re.compile(
    r""""(?<![\w.?!]")(?=\S)[^"\n]{1,400}(?<=\S)"|'(?<![\w.?!]')(?=\S)[^'\n]{1,200}(?<=\S)'"""
    r"|“[^“”\n]{1,400}”|‘[^‘’\n]{1,200}’|「[^「」\n]{1,200}」|『[^『』\n]{1,200}』"
    rf"|《[^《》\n]{{1,200}}》|〈[^〈〉\n]{{1,200}}〉|\([^()\n]{{1,200}}\)|{URL}"
)
# Reviews and chat often leave the stop out. These endings need none.
_FINAL_ENDING = re.compile(
    rf"(?:[{_closed_by('갑')}]니[까당]|[{_closed_by('갔')}좋많없싫같][다음]|시오|니다"
    r"|(?:[한된는]|.이)다"
    r"|(?:[아어여에예네세셔해돼데게께구군지나까래워와져려봐줘라서고대든걸가파빠써커]"
    r"|[^필중주수소강개민동])요"
    r"|죠|줘|[아어해]봐"
    r"|[좋많없않같싶]음|[아어네세에]용|.[절끔족천렴]함|.[곳집편]임|[는은한인]듯"
    r"|[있없뭐디구하되겠겼았었느]냐|(?:거|뭐|어디|누구|언제|얼마)야"
    r"|어딨어|어때|[있없겠]니|줄래|아님|해줌|[네구]여|싶다|(?<!\w)함)$"
)
# What shows that the sentence goes on after all: a quoting particle, or a verb that needs one.
_CONTINUATION = re.compile(
    r"\s*(?:이?라(?:고|며|면서|는|던|든가|니)|하(?:[고며는여니면던]|[면더네였길]\w+)|고|며"
    r"|등[을의이에]?|[한했]다|해[도서]|할|싶\w+|보[니면]|못해|치[고면]|[는은을를의와과도]|봐"
    r"|좋겠\w+|[갔왔]\w+|[,.?!…)\]]|[\"'”’],)(?!\w)"
)
_NOT_A_STOP = re.compile(rf"(?:(?<![\w.])(?:\d{{1,4}}\.)+|(?<![A-Za-z]){ABBREVIATION})$")
# At a line break, one syllable is evidence enough.
_LINE_ENDING = re.compile(r"(?<![보마에바])다|(?<![필중주])요|[죠까음함임]")
_MID_SENTENCE = re.compile(r"[은는이가을를의에와과로도고며서면게지만한된인던,]$")
_SHORT_LINE = 25


def sentence_ends(text: str) -> list[int]:
    if unicodedata.is_normalized("NFC", text) and not INVISIBLE_CHARACTER.search(text):
        return list(_ends(text))
    # The rules need whole syllables, so apply them to a clean copy and map the offsets back.
    runs = re.findall(r"(?s)\w+|.", text)
    clean = [unicodedata.normalize("NFC", INVISIBLE_CHARACTER.sub("", run)) for run in runs]
    clean_ends, ends = list(accumulate(map(len, clean))), list(accumulate(map(len, runs)))
    return [ends[bisect_left(clean_ends, end)] for end in _ends("".join(clean))]


def _ends(text: str) -> Iterator[int]:
    enclosed = _ENCLOSED.finditer(text)
    enclosure = next(enclosed, None)
    for candidate in _CANDIDATE.finditer(text):
        end = candidate.end()
        while enclosure and enclosure.end() <= end:
            enclosure = next(enclosed, None)
        if not (enclosure and enclosure.start() < end) and _is_end(text, candidate):
            yield end


def _is_end(text: str, candidate: re.Match[str]) -> bool:
    start, end = candidate.span()
    if candidate.lastgroup == "blank":
        return True
    if candidate.lastgroup == "line":  # a title or a list item, unlike a wrapped line, is short
        line = short_line(text, start, _SHORT_LINE)
        return line is not None and not _MID_SENTENCE.search(line)
    plain_stop = candidate[0] == "."  # what follows it begins a sentence, whatever it looks like
    if not plain_stop and _CONTINUATION.match(text, end):
        return False
    if candidate.lastgroup == "question":
        return True
    if candidate.lastgroup == "ending":
        ends_line = text[end : end + 1] in "\r\n" and _LINE_ENDING.match(text, start)
        decorated = end > start + 1
        return bool(decorated or ends_line or _FINAL_ENDING.search(text, max(0, start - 2), end))
    marks, before, after = candidate[0], text[start - 1 : start], text[end : end + 1]
    if marks.startswith(("..", "…")):  # between two words, it is often only a pause
        return after.isspace() or (before in "다요죠까네음" and after.isalpha())
    if after.isspace():
        return not (plain_stop and _NOT_A_STOP.search(text, max(0, start - 12), end))
    # With no space after it, a mark ends a sentence only between Korean words.
    closed = marks[-1] not in ".?!。？！"
    ending = "가" <= before <= "힣" and (not plain_stop or before in "다요죠까네음함임")
    return ending and not closed and after.isalnum() and not _CONTINUATION.match(text, end)
