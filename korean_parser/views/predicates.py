"""Find the predicates of a sentence, each with its negation and auxiliaries."""

import re

from korean_parser.views.eojeols import Eojeol

Predicate = list[Eojeol]
SUBJECT, OBJECT = ("nsubj", "csubj", "_SBJ"), ("obj", "_OBJ")
_NEGATIONS = ("안", "못")
_LIGHT_VERBS = ("하다", "안하다", "못하다")
# What adds only a mood to the verb before it: can, seems, will, is doing.
_MODAL = re.compile(
    r"수(?:[가는도]|밖에)? ?[있없]|(?:것|거|듯)[만도]? ?[같싶]|[듯만뻔] ?[하한할함합해했]"
    r"|(?:것[이입임인일]|겁니|거[다야예에임지죠냐였]|건[데가지]|중[이입]|텐데|테[니지]|듯)\S*$"
)
_AUXILIARY = re.compile(
    r"[지진질치][는도가를만]? (?:않|못|말|마|아니)|고[는도]? [싶있]|[야게] [되된될됩됨돼됐]"
    r"|[아어워여해] (?:보[이인여였]|버[리린려렸])|야만? [하한할함합해했]|기 (?:시작|바[라란랍래])"
)
# 수 follows a space or a final ㄹ. The noun 실수 only looks so.
_BEFORE_SU = " " + "".join(map(chr, range(ord("갈"), ord("힣"), 28))).replace("실", "")
_NEGATIVE_AUXILIARY = re.compile(
    r"(?<=.)[지진질치][는도가를만]? ?(?:않|못|말|마(?!는)|아니[하한할함했])"
    rf"|[{_BEFORE_SU}]수[가는도]? ?없"
)
_FUSED_ADVERB = re.compile(
    "^(?:다시|잘|다|꼭|또|좀|왜|넘|너무|정말|진짜|지금|그냥)(?!하다|생기다)(?=.+다$)"
)
_NOT_NEGATED = re.compile(
    "안(?:[다고아았은는을]|[기긴겨겼]|타[깝까]|쓰[럽러])|못(?:생|[나난났]|된|지않|마땅)"
)
# Verbs in form only: 에 대한 is "about", 를 위해 "for" and 를 통해 "through".
_POSTPOSITION = re.compile(
    r"(?:에 (?:[대관의비반]|불구)|[을를기] (?:[위통향]|비롯)|로 인)"
    r"(?:한|해서?|하여|하고)[는도만의]?$|에 따(?:라서?|른|르면)$"
)


def predicates(nodes: list[Eojeol]) -> list[Predicate]:
    """As 안 좋다, 먹지 않았다, 볼 수 있다, or 별로 in 포장이 별로."""
    found: list[Predicate] = []
    for node in nodes:
        is_predicate = node.is_predicate or _is_verbless_predicate(nodes, node)
        if not is_predicate or is_postposition(nodes, node):
            continue
        between = nodes[found[-1][-1].index + 1 if found else 0 : node.index]
        if found and _continues(found[-1][-1], [*between, node]):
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
    node = content_word(predicate)
    text = " ".join(other.letters for other in predicate)
    in_front = node is not predicate[0] or _has_fused_negation(node)
    return (in_front + len(_NEGATIVE_AUXILIARY.findall(text))) % 2 == 1


def has_role(node: Eojeol, labels: tuple[str, ...]) -> bool:
    return node.label.partition(":")[0] in labels or node.label.endswith(labels[-1])


def is_postposition(nodes: list[Eojeol], node: Eojeol) -> bool:
    before = nodes[node.index - 1].letters[-1] if node.index else ""
    return bool(_POSTPOSITION.match(f"{before} {node.letters}"))


def _is_stem(noun: Eojeol, verb: Eojeol) -> bool:
    """Whether a space too many parts them, as in 추천 합니다, 이해 못했다 or 영화 입니다."""
    is_plain = noun.is_bare_noun and noun.text[-1].isalnum() and not has_role(noun, SUBJECT)
    if not is_plain or verb.tags[0] == "VCP":
        return is_plain
    is_action = noun.tags[0] == "NNG" and len(noun.letters) > 1 and noun.head is verb
    return is_action and verb.lemma in _LIGHT_VERBS


def _has_stem(predicate: Predicate) -> bool:
    rest = [node for node in predicate[1:] if node.letters not in _NEGATIONS]
    return bool(rest) and bool(rest[0].tags) and _is_stem(predicate[0], rest[0])


def _has_fused_negation(node: Eojeol) -> bool:
    """As in 안좋다, but not in 안전하다, which begins with a noun."""
    is_plain_verb = re.fullmatch(".{1,2}[^하되]다", node.lemma or "") and "VCP" not in node.tags
    is_verb = node.is_predicate and bool(node.tags[0].startswith(("MAG", "V")) or is_plain_verb)
    return is_verb and node.letters.startswith(_NEGATIONS) and not _NOT_NEGATED.match(node.letters)


def _is_verbless_predicate(nodes: list[Eojeol], node: Eojeol) -> bool:
    """It has a subject, and no verb between them might own that, as 넓은 does in 방도 넓은 호텔."""
    if not node.tags or node.tags[-1].startswith("JK") or node.tags[0] == "NNB":
        return False
    subjects = [c for c in node.children if has_role(c, SUBJECT) and c.index < node.index]
    if not subjects:
        return False
    has_verb = any(other.is_predicate for other in nodes[subjects[-1].index : node.index])
    return not has_verb or subjects[-1].tags[:1] == ["NP"]  # 이건 좋은 영화


def _continues(last: Eojeol, following: list[Eojeol]) -> bool:
    """Whether these words only add to the predicate that ends with `last`."""
    if len(following) > 2 or not last.text[-1].isalnum():
        return False
    rest = " ".join(node.letters for node in following)
    if last.tags[-1] == "ETM":
        return bool(_MODAL.match(rest))
    if len(following) == 1 and following[0].tags[0] == "VX":
        return True
    joined = f"{last.letters} {rest}"
    # The ending is within the last two syllables. So is a 수 or 것 that was typed with no space.
    starts = (len(last.letters) - 1, len(last.letters) - 2)
    return any(_AUXILIARY.match(joined, at) or _MODAL.match(joined, at) for at in starts if at > 0)
