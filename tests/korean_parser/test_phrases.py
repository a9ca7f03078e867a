import pytest
from hypothesis import given
from hypothesis import strategies as st

from korean_parser import Sentence, Word, read_treebank
from korean_parser.views.particles import without_particles
from tests.support import KOREAN_SAMPLE


def tree(items):
    rows = [item.split("/") for item in items.split()]
    return Sentence.from_words(
        [Word(i, f, xpos=x, head=int(h), label=label) for i, (f, x, h, label) in enumerate(rows, 1)]
    )


def roles(sentence):
    return [
        (c.predicate.text, c.subject and c.subject.bare, c.object and c.object.bare)
        for c in sentence.clauses
    ]


@pytest.mark.parametrize(
    ("index", "clauses", "phrases"),
    [
        (1, [("먹었다", "고양이", "생선")], ["고양이", "작은 생선"]),
        (6, [("만든", "언니", None), ("먹었다", None, "빵")], ["언니", "빵"]),
        (8, [("무겁다", "가방", None)], ["선생님의 가방"]),
        (9, [("샀다", "형", "사과와 배")], ["형", "사과", "배"]),
        (10, [("친절했다", "호텔 직원", None)], ["호텔 직원"]),
        (11, [("읽지 않았다", None, "책")], ["그 책"]),
    ],
)
def test_ud_conventions(index, clauses, phrases):
    sentence = read_treebank(KOREAN_SAMPLE)[index]
    assert roles(sentence) == clauses
    assert [phrase.bare for phrase in sentence.noun_phrases] == phrases
    assert all(sentence.text[p.start : p.end] == p.text for p in sentence.noun_phrases)


@pytest.mark.parametrize(
    ("items", "clauses", "phrases"),
    [
        (
            "호텔/NNG/2/NP 방과/NNG+JC/3/NP_CNJ 욕실은/NNG+JX/5/NP_SBJ 안/MAG/5/AP "
            "넓다./VA+EF+SF/0/VP",
            [("안 넓다", "호텔 방과 욕실", None)],
            ["호텔 방", "욕실"],
        ),
        (
            "제가/NP+JKS/3/NP_SBJ '바다'를/SS+NNG+SS+JKO/3/NP_OBJ 볼/VV+ETM/4/VP_MOD "
            "수/NNB/5/NP_SBJ 없었다./VA+EP+EF+SF/0/VP",
            [("볼 수 없었다", "저", "바다")],
            ["저", "바다"],
        ),
        (
            "김/NNP/3/NP 전/MM/3/DP 장관이/NNG+JKS/5/NP_SBJ 늦게/VA+EC/5/VP_AJT "
            "온/VV+ETM/6/VP_MOD 것/NNB/7/NP 같다./VA+EF+SF/0/VP",
            [("온 것 같다", "김 전 장관", None)],
            ["김 전 장관"],
        ),
        (
            "좋은/VA+ETM/2/VP_MOD 숙소입니다./NNG+VCP+EF+SF/3/VNP ㅠㅠ/VV+EF/0/VP",
            [("숙소입니다", None, None)],
            ["좋은 숙소"],
        ),
    ],
)
def test_klue_conventions(items, clauses, phrases):
    assert roles(tree(items)) == clauses
    assert [phrase.bare for phrase in tree(items).noun_phrases] == phrases


@pytest.mark.parametrize(
    ("word", "tags", "bare"),
    [
        ("방이", "NNG+JKS", "방"),
        ("방은", "NNG+JX", "방"),
        ("방에서는", "NNG+JKB+JX", "방"),
        ("방엔", "NNG+JKB+JX", "방"),
        ("고양이", "NNG", "고양이"),
        ("고양이가", "NNG+JKS", "고양이"),
        ("나이", "NNG+JKS", "나이"),  # a wrong tag: after a vowel, the particle would be 가
        ("마을", "NNG+JKO", "마을"),
        ("TV를", "SL+JKO", "TV"),
    ],
)
def test_particles_come_off(word, tags, bare):
    assert without_particles(word, tags.split("+")) == bare


@given(st.data())
def test_any_tree_with_any_tags_gives_phrases_at_their_offsets(data):
    forms = st.sampled_from(["방이", "안", "수", "있다", "(", ",", "'", "것", "같다", "이", "늦게"])
    tags = st.sampled_from(
        ["NNG", "NNG+JKS", "VV+ETM", "VA+EC", "VX", "MM", "SS", "NNB+VCP", "JKS"]
    )
    labels = st.sampled_from(["nsubj", "obj", "flat", "conj", "punct", "NP", "NP_CNJ"])
    order = data.draw(st.permutations(range(1, 8)))
    heads = {word: data.draw(st.sampled_from(order[:i] or [0])) for i, word in enumerate(order)}
    spacing = st.sampled_from(["_", "_", "SpaceAfter=No"])
    sentence = Sentence.from_words(
        [
            Word(
                i,
                data.draw(forms),
                0,
                0,
                heads[i],
                data.draw(labels),
                xpos=data.draw(tags),
                misc=data.draw(spacing),
            )
            for i in range(1, 8)
        ]
    )
    parts = [part for clause in sentence.clauses for part in vars(clause).values() if part]
    for phrase in parts + sentence.noun_phrases:
        assert sentence.text[phrase.start : phrase.end] == phrase.text != ""
