"""Who did what: each predicate with its arguments, in forms that can be counted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from korean_parser.views import predicates
from korean_parser.views.eojeols import Eojeol, eojeols
from korean_parser.views.phrases import Nouns, Phrase, Typed, noun_phrase, phrase
from korean_parser.views.predicates import OBJECT, SUBJECT, Predicate, has_role
from korean_parser.word import Word

_ROLES = ("predicate", "subject", "object")
COLUMNS = [
    *_ROLES,
    *("subject_bare", "object_bare"),
    *(f"{role}_{edge}" for role in _ROLES for edge in ("start", "end")),
    *("predicate_lemma", "negated", "complement", "text"),
]
_COORDINATING = ("고", "구", "며", "면서도", "거나", "다가")
_CONTRASTING = ("지만", "으나", "면서")  # across these, only a topic carries on
_CHANGING_SUBJECT = ("다고", "라고", "냐고", "자고", "게", "도록", "면")


@dataclass(frozen=True)
class Clause:
    """An argument that the sentence does not state is None, and so is a lemma the model lacks."""

    predicate: Phrase
    subject: Phrase | None
    object: Phrase | None
    predicate_lemma: str | None = None
    negated: bool = False
    complement: Phrase | None = None  # what it becomes (되다), is not (아니다) or is like (같다)

    def row(self, sentence_text: str) -> list[Any]:
        """The values of `COLUMNS`."""
        parts = (self.predicate, self.subject, self.object)
        return [
            *(part and part.text for part in parts),
            *(part and part.bare for part in parts[1:]),
            *(edge for p in parts for edge in ((p.start, p.end) if p else (None, None))),
            self.predicate_lemma,
            "true" if self.negated else "false",
            self.complement and self.complement.bare,
            sentence_text,
        ]


@dataclass(eq=False)
class _Frame:
    """A clause whose arguments are still single nodes of the tree."""

    predicate: Predicate
    subject: Eojeol | None
    object: Eojeol | None
    complement: Eojeol | None
    negated: bool


def find_clauses(words: Sequence[Word], typed: Typed) -> list[Clause]:
    nodes = eojeols(words)
    nouns = Nouns(nodes)
    frames = [_frame(nodes, nouns, predicate) for predicate in predicates.predicates(nodes)]
    frames = [frame for frame in frames if not _only_modifies(frame)]
    _share_subjects(frames)
    for second, first in pairwise(reversed(frames)):  # 싸지도 좋지도 않다 is "neither, nor"
        if all(frame.predicate[0].letters.endswith("지도") for frame in (first, second)):
            first.negated, second.subject = second.negated, second.subject or first.subject

    def whole(node: Eojeol | None, frame: _Frame) -> Phrase | None:
        return noun_phrase(typed, nouns.argument(node, frame.predicate[0].index)) if node else None

    return [
        Clause(
            phrase(typed, frame.predicate),
            whole(frame.subject, frame),
            whole(frame.object, frame),
            predicates.lemma(frame.predicate),
            frame.negated,
            whole(frame.complement, frame),
        )
        for frame in frames
    ]


def _frame(nodes: list[Eojeol], nouns: Nouns, predicate: Predicate) -> _Frame:
    """Of two subjects or objects, the nearer counts: in 호텔은 방이 넓다, it is 방이."""
    children = sorted(_dependents(nodes, nouns, predicate), key=lambda child: child.index)
    subjects = [child for child in children if has_role(child, SUBJECT)]
    objects = [child for child in children if has_role(child, OBJECT)]
    complement = _complement(nodes, predicate)
    if complement:
        before = predicate[0].index
        own = [subject for subject in subjects if complement in nouns.argument(subject, before)]
        complement = own[0] if own else complement  # the head of 믿음과 기대가
        inside = nouns.argument(complement, before)
        subjects, objects = [subject for subject in subjects if subject not in inside], []
    subject, object_ = subjects[-1] if subjects else None, objects[-1] if objects else None
    return _Frame(predicate, subject, object_, complement, predicates.is_negated(predicate))


def _dependents(nodes: list[Eojeol], nouns: Nouns, predicate: Predicate) -> Iterator[Eojeol]:
    """What hangs on a predicate: in 그는 회의를 통해 밝혔다, 그는 but not 회의를."""
    children = [child for node in predicate for child in node.children if child not in predicate]
    for child in children:  # grows by the children of postpositions
        if predicates.is_postposition(nodes, child):
            children += [other for other in child.children if other not in predicate]
        elif child.index < predicate[0].index and _may_be_argument(child):
            following = nodes[nouns.compound(child)[-1].index + 1 :][:1]
            if not any(predicates.is_postposition(nodes, node) for node in following):
                yield child


def _may_be_argument(node: Eojeol) -> bool:
    """Not a verb that was never made a noun, a date such as 오늘은, or 줄 in 끝난 줄 알았다."""
    if not node.tags or node.tags[-1] in ("ETM", "EC", "EF"):
        return False
    return node.tags[-1][:2] == "JK" or not (node.is_date or node.lemma == "줄")


def _complement(nodes: list[Eojeol], predicate: Predicate) -> Eojeol | None:
    """The noun just before 되다, 아니다 or 같다, unless it is the topic, as in 이건 아니다."""
    noun, verb = nodes[predicate[0].index - 1], predicates.content_word(predicate)
    if not (predicate[0].index and noun.is_noun) or noun.text[-1] in ".,?!":
        return None
    lemma = next((v for v in ("되다", "아니다", "같다") if verb.is_form_of(v, "안" + v)), None)
    if lemma == "같다":
        return noun if noun.is_bare_noun else None
    is_topic = noun.tags[-1] == "JX" and (lemma == "되다" or noun.tags[0] == "NP")
    has_other_role = is_topic or noun.tags[-1] in ("JKB", "JKO", "JKG")
    return noun if lemma and not has_other_role else None


def _only_modifies(frame: _Frame) -> bool:
    """A word that makes no clause: 작은 in 작은 방, 밝게, 교활함과, 뭔가, or 이라는 'called'."""
    node = frame.predicate[0]
    is_adverb = node.ending == "게" and "EC" in node.tags[-2:]
    has_object = frame.object and not (is_adverb and node.is_adjective)  # that one is the verb's
    if len(frame.predicate) > 1 or frame.subject or has_object:
        return False
    is_adjective = node.is_adjective and node.tags[-1] == "ETM"
    is_noun = "ETN" in node.tags and node.tags[-1].startswith("J")
    is_pronoun = node.tags[0] == "NP" and node.letters.endswith("가")
    is_name = "VCP" in node.tags and node.letters.endswith("라는")
    return is_adjective or is_adverb or is_noun or is_pronoun or is_name


def _share_subjects(frames: list[_Frame]) -> None:
    """Give a predicate that has no subject that of one which it is joined to."""
    frame_of = {node: frame for frame in frames for node in frame.predicate}
    joined = [(own, frame_of.get(node.head)) for node, own in frame_of.items() if node.head]
    links = [sorted([a, b], key=frames.index) for a, b in joined if b and b is not a]
    for first, second in [*links, *reversed(links)]:  # twice, for a chain of three or more
        last = first.predicate[-1]
        if last.tags[-1:] != ["EC"] or last.letters.endswith(_CHANGING_SUBJECT):
            continue
        if second.subject and not first.subject:
            if second.subject.index < first.predicate[0].index:
                first.subject = second.subject
        elif first.subject and not second.subject and _goes_on(first, second):
            second.subject = first.subject


def _goes_on(first: _Frame, second: _Frame) -> bool:
    """Coordinated verbs share a subject, and so do adjectives; 비가 많고 우산을 샀다 does not."""
    verbs = [predicates.content_word(frame.predicate) for frame in (first, second)]
    ending = first.predicate[-1].letters
    is_topic = first.subject is not None and first.subject.letters.endswith(("은", "는"))
    are_alike = verbs[0].is_adjective == verbs[1].is_adjective
    if is_topic and ending.endswith(_CONTRASTING):
        return are_alike
    is_coordinated = ending.endswith(_COORDINATING) and not verbs[0].is_form_of("있다", "없다")
    return is_coordinated and bool(is_topic or first.object or (are_alike and not second.object))
