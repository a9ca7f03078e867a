"""Find the predicates of a sentence, each with its negation and auxiliaries."""

import re
from itertools import pairwise

from korean_parser.views.eojeols import Eojeol

Predicate = list[Eojeol]
SUBJECT, OBJECT = ("nsubj", "csubj", "_SBJ"), ("obj", "_OBJ")
_NEGATIONS = ("안", "못")
_NEGATIVE_VERBS = ("않다", "못하다", "말다", "아니하다")
# Verbs that only add to the one before them, each with the endings or bound nouns that it follows.
_AUXILIARIES = {
    **dict.fromkeys(_NEGATIVE_VERBS, "지질진치"),
    **{"있다": "고수", "없다": "수", "싶다": "고듯", "같다": "것거듯", "되다": "야게"},
    **{"하다": "야듯만뻔못", "시작하다": "기", "바라다": "기", "때문": "기"},
    **dict.fromkeys(("보이다", "버리다"), "아어워여해"),
}
# After -ㄴ or -ㄹ, these add only a mood: can, seems, is doing, is going to.
_MOODS = "것 거 터 중 예정 계획 방침 전망 수있다 수없다 것같다 거같다 듯하다 만하다 뻔하다".split()
_FUSED_NEGATION = re.compile("(?<=.)[지진질치][는도가를만은]*(?:않|못|말|마|맙)|수[가는도]?없")
_FUSED_ADVERB = re.compile(
    "^(?:다시|잘|다|꼭|또|좀|왜|넘|너무|정말|진짜|지금|그냥|빨리|자주|한번|더)(?!하다|생기다)(?=.+다$)"
)
_NOT_NEGATED = "안다 안기다 안타깝다 안쓰럽다 못생기다 못나다 못되다 못지않다 못마땅하다".split()
# Verbs in form only, after these particles: 에 대한 is "about", and 를 위해 "for".
_POSTPOSITIONS = {
    **dict.fromkeys("대하다 관하다 의하다 비하다 반하다 따르다 잇다".split(), ("에",)),
    **dict.fromkeys("위하다 통하다 향하다 비롯하다".split(), ("을", "를", "기")),
    **{"인하다": ("로",), "불구하다": ("도", "을", "를"), "더불다": ("와", "과")},
}


def predicates(nodes: list[Eojeol]) -> list[Predicate]:
    """As 안 좋다, 먹지 않았다, 볼 수 있다, or 별로 in 포장이 별로."""
    found: list[Predicate] = []
    for node in nodes:
        is_predicate = node.is_predicate or _is_verbless_predicate(nodes, node)
        if not is_predicate or is_postposition(nodes, node) or _is_adverb(nodes, node):
            continue
        between = nodes[found[-1][-1].index + 1 if found else 0 : node.index]
        if found and _continues(found[-1][-1], between, node):
            found[-1] += [*between, node]
        else:
            negation = [other for other in between[-1:] if other.letters in _NEGATIONS]
            before = between[: len(between) - len(negation)]
            stem = [noun for noun in before[-1:] if _is_stem(noun, node)]
            found.append([*stem, *negation, node])
    return found


def content_word(predicate: Predicate) -> Eojeol:
    return next((node for node in predicate if node.letters not in _NEGATIONS), predicate[-1])


def lemma(predicate: Predicate) -> str | None:
    """That of its first content word, less a fused 안, 못 or other common adverb."""
    node = content_word(predicate)
    if _has_stem(predicate):
        return node.letters if predicate[1].tags[0] == "VCP" else node.letters + "하다"
    if node.lemma and node.lemma[2:] and _has_fused_negation(node):
        return node.lemma[1:]
    return _FUSED_ADVERB.sub("", node.lemma) if node.lemma and node.tags[0] == "MAG" else node.lemma


def is_negated(predicate: Predicate) -> bool:
    """Two negations cancel, as in 안 볼 수 없다."""
    if _has_stem(predicate):
        return is_negated(predicate[1:])
    count = int(_has_fused_negation(content_word(predicate)))
    count += sum((node.letters in _NEGATIONS) + _inner_negations(node) for node in predicate)
    for before, node in pairwise(predicate):
        cannot = node.is_form_of("없다") and before.ending == "수"
        count += cannot or (before.is_predicate and node.is_form_of(*_NEGATIVE_VERBS))
    return count % 2 == 1


def has_role(node: Eojeol, labels: tuple[str, ...]) -> bool:
    return node.label.partition(":")[0] in labels or node.label.endswith(labels[-1])


def is_postposition(nodes: list[Eojeol], node: Eojeol) -> bool:
    if not node.index or node.tags[1:] not in (["EC"], ["ETM"], ["EC", "JX"], ["XSV", "EC"]):
        return False
    before = nodes[node.index - 1].letters
    return any(before.endswith(ends) and node.is_form_of(v) for v, ends in _POSTPOSITIONS.items())


def _is_adverb(nodes: list[Eojeol], node: Eojeol) -> bool:
    """Once verbs: 지난 and 오는 are "last" and "next" before a date, and 이어 is "then"."""
    is_before_date = any(other.is_date for other in nodes[node.index + 1 : node.index + 2])
    is_such = node.letters in ("이어", "이어서") or (node.letters == "오는" and is_before_date)
    return (is_such or node.letters == "지난") and not any(c.is_noun for c in node.children)


def _is_stem(noun: Eojeol, verb: Eojeol) -> bool:
    """Whether a space too many parts them, as in 추천 합니다, 이해 못했다 or 영화 입니다."""
    is_plain = noun.is_bare_noun and noun.text[-1].isalnum() and not has_role(noun, SUBJECT)
    if not is_plain or verb.tags[:1] == ["VCP"]:
        return is_plain
    is_action = noun.tags[0] == "NNG" and len(noun.letters) > 1 and noun.head is verb
    return is_action and verb.lemma in ("하다", "안하다", "못하다")


def _has_stem(predicate: Predicate) -> bool:
    return len(predicate) > 1 and _is_stem(predicate[0], content_word(predicate[1:]))


def _has_fused_negation(node: Eojeol) -> bool:
    """As in 안좋다, but not in 안전하다, which begins with a noun."""
    is_verb = node.is_predicate and node.tags[0].startswith(("MAG", "V"))
    return is_verb and node.letters.startswith(_NEGATIONS) and not node.is_form_of(*_NOT_NEGATED)


def _inner_negations(node: Eojeol) -> int:
    """As in 좋지않다 or 갈수없다, whose tags show a second word. 앞치마 only looks so."""
    has_second_word = re.search(r"(EC|NNB)( J\w+)* (V[VAX]|MAG)", " ".join(node.tags))
    if has_second_word or ("않" in node.letters and not node.is_form_of("못지않다")):
        return len(_FUSED_NEGATION.findall(node.letters))
    return 0


def _is_verbless_predicate(nodes: list[Eojeol], node: Eojeol) -> bool:
    """It has a subject, and no verb between them might own that, as 넓은 does in 방도 넓은 호텔."""
    subjects = [c for c in node.children if has_role(c, SUBJECT) and c.index < node.index]
    if not (subjects and node.tags) or node.tags[-1].startswith("JK") or node.tags[0] == "NNB":
        return False
    has_verb = any(other.is_predicate for other in nodes[subjects[-1].index : node.index])
    return not has_verb or subjects[-1].tags[:1] == ["NP"]  # 이건 좋은 영화


def _continues(last: Eojeol, between: list[Eojeol], node: Eojeol) -> bool:
    """Whether this verb, and a word between, only add to the predicate that ends with `last`."""
    if len(between) > 1 or not last.text[-1].isalnum():
        return False
    if not between and last.tags[-1] == "ETM":
        return node.is_form_of(*_MOODS) or node.tags[0] == "VX" or node.letters.startswith("듯")
    if not between and node.tags[0] == "VX":
        return True
    before = between[0] if between else last
    ending = "수" if "수밖에" in before.letters else before.ending
    is_cannot = before.letters == "못" and last.ending in "지질진치"
    is_bound_noun = last.tags[-1] == "ETM" and before.letters.startswith(ending)
    if between and not (is_cannot or is_bound_noun):
        return False
    return any(ending in ends and node.is_form_of(verb) for verb, ends in _AUXILIARIES.items())
