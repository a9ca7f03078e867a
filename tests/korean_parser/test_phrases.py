import pytest
from hypothesis import given
from hypothesis import strategies as st

from korean_parser import Sentence, Word, read_treebank
from korean_parser.views.phrases import Phrase, without_particles
from tests.support import KOREAN_SAMPLE


def tree(items):
    rows = [item.split("/") for item in items.split()]
    return Sentence.from_words(
        [Word(i, f, xpos=x, head=int(h), label=label) for i, (f, x, h, label) in enumerate(rows, 1)]
    )


def analysed(items):
    """As `tree`, with each word's lemma as a fifth field."""
    sentence = tree(" ".join(item.rpartition("/")[0] for item in items.split()))
    for word, item in zip(sentence, items.split(), strict=True):
        word.lemma = item.rpartition("/")[2]
    return sentence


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
        (8, [("무겁다", "선생님의 가방", None)], ["선생님의 가방"]),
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
            "저는/NP+JX/3/NP_SBJ '바다'를/SS+NNG+SS+JKO/3/NP_OBJ 볼/VV+ETM/4/VP_MOD "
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
    ("items", "lemma", "negated"),
    [
        ("안/MAG/2/AP/안 맵다/VA+EF/0/VP/맵다", "맵다", True),
        ("안매워요/MAG+VA+EF/0/VP/안맵다", "맵다", True),
        ("못갔다/VV+EP+EF/0/VP/못가다", "가다", True),
        ("맵지는/VA+EC+JX/2/VP/맵다 않다/VX+EF/0/VP/않다", "맵다", True),
        ("맵지않다/VA+EC+VX+EF/0/VP/맵다", "맵다", True),
        ("가지/VV+EC/2/VP/가다 마세요/VV+EF/0/VP/말다", "가다", True),
        ("가지/VV+EC/3/VP/가다 못/MAG/3/AP/못 했다/VV+EP+EF/0/VP/하다", "가다", True),
        ("갈/VV+ETM/2/VP_MOD/가다 수가/NNB+JKS/3/NP_SBJ/수 없다/VA+EF/0/VP/없다", "가다", True),
        ("갈수/VV+ETM+NNB/2/NP_SBJ/가다 없다/VA+EF/0/VP/없다", "가다", True),
        ("갈/VV+ETM/2/VP_MOD/가다 수밖에/NNB+JX/3/NP_SBJ/수 없다/VA+EF/0/VP/없다", "가다", False),
        ("안/MAG/2/AP/안 갈수/VV+ETM+NNB/3/NP_SBJ/가다 없다/VA+EF/0/VP/없다", "가다", False),
        ("없다/VA+EF/0/VP/없다", "없다", False),
        ("실수없다/NNG+VA+EF/0/VP/실수없다", "실수없다", False),
        ("안전하다/NNG+XSA+EF/0/VP/안전하다", "안전하다", False),
        ("안타깝다/VA+EF/0/VP/안타깝다", "안타깝다", False),
        ("못생겼다/VA+EP+EF/0/VP/못생기다", "못생기다", False),
        ("끝마쳤다/VV+EP+EF/0/VP/끝마치다", "끝마치다", False),
        ("먹질않는다/VV+EC+JKO+VX+EF/0/VP/먹다", "먹다", True),
        ("꼭보세요/MAG+VV+EF/0/VP/꼭보다", "보다", False),
        ("잘생겼다/MAG+VV+EP+EF/0/VP/잘생기다", "잘생기다", False),
        ("잘한다/MAG+VV+EF/0/VP/잘하다", "잘하다", False),
        ("좋을/VA+ETM/2/VP_MOD/좋다 텐데/NNB+VCP+EF/0/VNP/터", "좋다", False),
        ("추천/NNG/2/NP_OBJ/추천 합니다/VV+EF/0/VP/하다", "추천하다", False),
        ("이해/NNG/3/NP_OBJ/이해 못/MAG/3/AP/못 했다/VV+EP+EF/0/VP/하다", "이해하다", True),
        ("이해/NNG/0/root/이해 못했다/VV+EP+EF/1/flat/못하다", "이해하다", True),
        ("숙제를/NNG+JKO/2/NP_OBJ/숙제 했다/VV+EP+EF/0/VP/하다", "하다", False),
        ("앞치마였다/NNG+VCP+EP+EF/0/VNP/앞치마", "앞치마", False),
        ("싸지만은/VA+EC+JX/2/VP/싸다 않다/VX+EF/0/VP/않다", "싸다", True),
        ("가지/VV+EC/2/VP/가다 맙시다/VX+EF/0/VP/말다", "가다", True),
        ("가지마/VV+EC+VX+EF/0/VP/가다", "가다", True),
        ("갈수없다/VV+ETM+NNB+VA+EF/0/VP/가다", "가다", True),
        ("열/VV+ETM/2/VP_MOD/열다 예정이다/NNG+VCP+EF/0/VNP/예정", "열다", False),
        ("걸작/NNG/2/NP/걸작 입니다/VCP+EF/0/VNP/이다", "걸작", False),
    ],
)
def test_predicates_have_a_lemma_and_a_polarity(items, lemma, negated):
    [clause] = analysed(items).clauses
    assert (clause.predicate_lemma, clause.negated) == (lemma, negated)


@pytest.mark.parametrize(
    ("items", "rows"),
    [
        (
            "길이/NNG+JKS/3/nsubj/길 좁고/VA+EC/3/advcl/좁다 어둡다/VA+EF/0/root/어둡다",
            [("좁다", "길", None, None), ("어둡다", "길", None, None)],
        ),
        (
            "길이/NNG+JKS/2/nsubj/길 좁고/VA+EC/0/root/좁다 어둡다/VA+EF/2/conj/어둡다",
            [("좁다", "길", None, None), ("어둡다", "길", None, None)],
        ),
        (
            "길이/NNG+JKS/2/nsubj/길 좁아서/VA+EC/3/advcl/좁다 걸었다/VV+EP+EF/0/root/걷다",
            [("좁다", "길", None, None), ("걷다", None, None, None)],
        ),
        (
            "물이/NNG+JKS/3/nsubj/물 얼음이/NNG+JKC/3/nsubj/얼음 된다/VV+EF/0/root/되다",
            [("되다", "물", None, "얼음")],
        ),
        ("이건/NP+JX/2/nsubj/이것 아니다/VCN+EF/0/root/아니다", [("아니다", "이것", None, None)]),
        (
            "걷는/VV+ETM/2/acl/걷다 것이/NNB+JKS/3/nsubj/것 좋다/VA+EF/0/root/좋다",
            [("걷다", None, None, None), ("좋다", "걷는 것", None, None)],
        ),
        (
            "힘과/NNG+JC/3/nsubj/힘 위로가/NNG+JKC/1/conj/위로 된다/VV+EF/0/root/되다",
            [("되다", None, None, "힘과 위로")],
        ),
        ("맛은/NNG+JX/2/nsubj/맛 최고/NNG/0/root/최고", [("최고", "맛", None, None)]),
        (
            "이건/NP+JX/2/nsubj/이것 가족/NNG/0/root/가족 영화다/NNG+VCP+EF/2/flat/영화",
            [("영화", "이것", None, None)],
        ),
        (
            "빵이/NNG+JKS/3/nsubj/빵 돌/NNG/3/nsubj/돌 같다/VA+EF/0/root/같다",
            [("같다", "빵", None, "돌")],
        ),
        ("돌/NNG/2/nsubj/돌 같은/VA+ETM/3/acl/같다 빵/NNG/0/root/빵", []),
        ("방도/NNG+JX/3/nsubj/방 넓은/VA+ETM/3/acl/넓다 호텔/NNG/0/root/호텔", []),
        (
            "끝난/VV+ETM/2/acl/끝나다 줄/NNB/3/obj/줄 알았다/VV+EP+EF/0/root/알다",
            [("끝나다", None, None, None), ("알다", None, None, None)],
        ),
        (
            "방학/NNG/2/NP/방학 때/NNG/3/NP/때 날씨가/NNG+JKS/4/NP_SBJ/날씨 좋다/VA+EF/0/VP/좋다",
            [("좋다", "날씨", None, None)],
        ),
        (
            "방은/NNG+JX/2/nsubj/방 좁지만/VA+EC/3/advcl/좁다 밝다/VA+EF/0/root/밝다",
            [("좁다", "방", None, None), ("밝다", "방", None, None)],
        ),
        (
            "비가/NNG+JKS/2/nsubj/비 왔지만/VV+EP+EC/3/advcl/오다 걸었다/VV+EP+EF/0/root/걷다",
            [("오다", "비", None, None), ("걷다", None, None, None)],
        ),
        (
            "여운도/NNG+JX/2/nsubj/여운 있고/VA+EC/3/advcl/있다 좋다/VA+EF/0/root/좋다",
            [("있다", "여운", None, None), ("좋다", None, None, None)],
        ),
        ("밀양이라는/NNP+VCP+ETM/2/acl/밀양 도시/NNG/0/root/도시", []),
        (
            "형은/NNG+JX/3/NP_SBJ/형 건강을/NNG+JKO/3/NP_OBJ/건강 위해/VV+EC/4/VP/위하다 "
            "뛴다/VV+EF/0/VP/뛰다",
            [("뛰다", "형", None, None)],
        ),
        (
            "손님/NNG/3/NP/손님 두/MMN/3/DP/두 분이/NNB+JKS/6/NP_SBJ/분 방의/NNG+JKG/5/NP_MOD/방 "
            "열쇠까진/NNG+JX+JX/6/NP_OBJ/열쇠 받았다/VV+EP+EF/0/VP/받다",
            [("받다", "손님 두 분", "방의 열쇠", None)],
        ),
    ],
)
def test_clauses_can_be_counted(items, rows):
    assert [
        (c.predicate_lemma, *(part and part.bare for part in (c.subject, c.object, c.complement)))
        for c in analysed(items).clauses
    ] == rows


def test_a_treebank_without_lemmas_still_gives_clauses():
    [clause] = tree("비가/NNG+JKS/3/nsubj 안/MAG/3/advmod 온다/VV+EF/0/root").clauses
    assert (clause.subject.bare, clause.predicate_lemma, clause.negated) == ("비", None, True)
    [clause] = tree("말이/NNG+JKC/2/nsubj 안된다/MAG+VV+EF/0/root").clauses
    assert (clause.subject, clause.complement.bare, clause.negated) == (None, "말", True)


@pytest.mark.parametrize(
    ("word", "tags", "bare"),
    [
        ("방이", "NNG+JKS", "방"),
        ("방은", "NNG+JX", "방"),
        ("방에서는", "NNG+JKB+JX", "방"),
        ("방엔", "NNG+JKB+JX", "방"),
        ("고양이", "NNG", "고양이"),
        ("고양이가", "NNG+JKS", "고양이"),
        ("학교로부터", "NNG+JKB", "학교"),
        ("TV를", "SL+JKO", "TV"),
    ],
)
def test_particles_come_off(word, tags, bare):
    assert without_particles(word, tags.split("+")) == bare


@given(st.data())
def test_any_tree_with_any_tags_gives_phrases_at_their_offsets(data):
    forms = st.sampled_from("방이 안 수 있다 ( , ' 것 같다 이 늦게 에 대한 된다 좋고 ㅋ".split())
    tags = st.sampled_from(
        [
            "NNG",
            "NNG+JKS",
            "VV+ETM",
            "VA+EC",
            "VX",
            "MM",
            "SS",
            "NNB+VCP",
            "JKS",
            "NNG+JKG",
            "NNG+JC",
            "_",
        ]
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
    parts = [part for clause in sentence.clauses for part in vars(clause).values()]
    parts = [part for part in parts if isinstance(part, Phrase)]
    for phrase in parts + sentence.noun_phrases:
        assert sentence.text[phrase.start : phrase.end] == phrase.text != ""
