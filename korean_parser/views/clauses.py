"""Who did what: each predicate with its arguments, in forms that can be counted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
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
_STARTS = {  # how these verbs' forms begin, for a treebank without lemmas
    "되다": tuple("되된될됩됨돼됐"),
    "아니다": ("아니", "아닌", "아닐", "아닙", "아님", "아냐"),
    "같다": ("같",),
}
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
    complement: Phrase | None = (
        None  # what something becomes (되다), is not (아니다) or is like (같다)
    )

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


def find_clauses(words: Sequence[Word], typed: Typed) -> list[Clause]:
    nodes = eojeols(words)
    nouns = Nouns(nodes)
    frames = [_frame(nodes, nouns, predicate) for predicate in predicates.predicates(nodes)]
    frames = [frame for frame in frames if not _only_modifies(frame)]
    _share_subjects(frames)

    def whole(node: Eojeol | None, frame: _Frame) -> Phrase | None:
        return noun_phrase(typed, nouns.argument(node, frame.predicate[0].index)) if node else None

    return [
        Clause(
            phrase(typed, frame.predicate),
            whole(frame.subject, frame),
            whole(frame.object, frame),
            predicates.lemma(frame.predicate),
            predicates.is_negated(frame.predicate),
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
    return _Frame(
        predicate, subjects[-1] if subjects else None, objects[-1] if objects else None, complement
    )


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
    """Not a verb that was never made a noun, and not 줄 in 끝난 줄 알았다, which names nothing."""
    is_clause_marker = node.lemma == "줄" and node.tags[:1] == ["NNB"]
    return bool(node.tags) and node.tags[-1] not in ("ETM", "EC", "EF") and not is_clause_marker


def _complement(nodes: list[Eojeol], predicate: Predicate) -> Eojeol | None:
    """The noun just before 되다, 아니다 or 같다, unless it is the topic, as in 이건 아니다."""
    noun, verb = nodes[predicate[0].index - 1], predicates.content_word(predicate)
    if not (predicate[0].index and noun.is_noun) or noun.text[-1] in ".,?!":
        return None
    lemma = predicates.lemma(predicate)
    if lemma is None:
        form = verb.letters.removeprefix("안")
        lemma = next((name for name, starts in _STARTS.items() if form.startswith(starts)), "")
    if lemma == "같다":
        return noun if noun.is_bare_noun else None
    is_topic = noun.tags[-1] == "JX" and (lemma == "되다" or noun.tags[0] == "NP")
    has_other_role = is_topic or noun.tags[-1] in ("JKB", "JKO", "JKG")
    return noun if lemma in ("되다", "아니다") and not has_other_role else None


def _only_modifies(frame: _Frame) -> bool:
    """A word that makes no clause: 작은 in 작은 방, 밝게, 교활함과, 뭔가, or 이라는 'called'."""
    node = frame.predicate[0]
    is_adverb = node.letters.endswith("게") and node.tags[-1] == "EC"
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
    links = []
    for frame in frames:
        for node in frame.predicate:
            if node.head in frame_of and frame_of[node.head] is not frame:
                pair = sorted([frame, frame_of[node.head]], key=lambda f: f.predicate[0].index)
                links.append(pair)
    for first, second in [*links, *reversed(links)]:  # twice, for a chain of three or more
        last = first.predicate[-1]
        if not last.tags or last.tags[-1] != "EC" or last.letters.endswith(_CHANGING_SUBJECT):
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
    if is_topic and ending.endswith(_CONTRASTING):
        return verbs[0].is_adjective == verbs[1].is_adjective
    is_coordinated = ending.endswith(_COORDINATING) and verbs[0].lemma not in ("있다", "없다")
    return is_coordinated and (verbs[0].is_adjective == verbs[1].is_adjective or not second.object)
