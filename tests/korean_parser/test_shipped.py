import pickle
import unicodedata
import zlib
from concurrent.futures import ThreadPoolExecutor

import dask.bag
import pandas
import pytest
from dask.distributed import Client

import korean_parser
from korean_parser.training import is_tree
from parsing_core.runtime.saving import shipped_models
from tests.support import on_keras, run_python

TEXTS = [
    "고양이가 작은 생선을 먹었다.",
    "방은 넓지만 욕실이 더러웠어요. 다시는 안 갑니다",
    '장관은 3일 "물가(CPI)가 2.4% 올랐다"고 밝혔다.',
    "🌸오늘 뭐 해?😀 나는 쉬어❤️",
    "ㅋ" * 5000 + " 웃기다",
    "그리고 또 말했는데 " * 150,
]


@pytest.fixture(scope="module", params=["ud", "sejong"])
def parser(request):
    return korean_parser.load(request.param)


def analysis(sentences):
    return [
        [(unicodedata.normalize("NFC", w.form), w.head, w.label, w.xpos, w.lemma) for w in sentence]
        for sentence in sentences
    ]


def test_who_did_what(parser):
    [sentence] = parser.parse(TEXTS[0])
    [clause] = sentence.clauses
    assert (clause.predicate.text, clause.subject.bare, clause.object.bare) == (
        "먹었다",
        "고양이",
        "생선",
    )
    assert [phrase.text for phrase in sentence.noun_phrases] == ["고양이가", "작은 생선을"]
    assert [word.head for word in sentence][:4] == [4, 3, 4, 0]
    assert all(0.5 < word.confidence <= 1 for word in sentence)
    assert list(sentence.to_frame()["form"]) == [word.form for word in sentence]
    [clause] = parser.parse("밥을 먹었다.")[0].clauses
    assert clause.subject is None


def test_words_have_dictionary_forms(parser):
    [sentence] = parser.parse("직원들이 친절했고 침대도 좋았어요")
    assert list(sentence.to_frame()["lemma"]) == ["직원들", "친절하다", "침대", "좋다"]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("소리가 안좋아요ㅠㅠ", [("좋다", True, "소리")]),
        (
            "가격이저렴하고 직원이친절해요",
            [("저렴하다", False, "가격"), ("친절하다", False, "직원")],
        ),
        ("영화가 재밋어요", [("재밌다", False, "영화")]),
        ("국물 진짜 진해요", [("진하다", False, "국물")]),
        ("침대가 크고 편했다.", [("크다", False, "침대"), ("편하다", False, "침대")]),
        ("누나는 교사가 되지 못했다.", [("되다", True, "누나")]),
    ],
)
def test_typed_text_gives_clauses_to_count(parser, text, rows):
    clauses = [clause for sentence in parser.parse(text) for clause in sentence.clauses]
    assert [(c.predicate_lemma, c.negated, c.subject.bare) for c in clauses] == rows


def test_same_result_alone_batched_decomposed_and_in_threads(parser):
    alone = [parser.parse(text) for text in TEXTS]
    assert all(is_tree(sentence) for text in alone for sentence in text)
    expected = [*map(analysis, alone)]
    assert [*map(analysis, parser.parse_many(TEXTS[::-1]))] == expected[::-1]
    retyped = [unicodedata.normalize("NFD", text).replace(" ", "\xa0") for text in TEXTS]
    assert [*map(analysis, parser.parse_many(retyped))] == expected
    with ThreadPoolExecutor(4) as pool:
        assert [*map(analysis, pool.map(parser.parse, TEXTS * 4))] == expected * 4


def test_keras_and_the_export_agree(parser):
    copy = on_keras(pickle.loads(pickle.dumps(parser)))
    assert [*map(analysis, copy.parse_many(TEXTS))] == [*map(analysis, parser.parse_many(TEXTS))]


def test_parse_many_is_lazy_and_keeps_empty_rows(parser):
    texts = ["", None, float("nan"), pandas.NA, " \u200b", "비가 온다."]
    assert [*map(len, parser.parse_many(texts))] == [0, 0, 0, 0, 0, 1]
    endless = iter(lambda: "비가 온다.", None)
    assert next(parser.parse_many(endless))[0].text == "비가 온다."


def test_a_parser_travels_to_worker_processes():
    def roots(texts, parser):
        return [
            [word.form for s in text for word in s if word.head == 0]
            for text in parser.parse_many(texts)
        ]

    parser = korean_parser.load()
    assert roots(TEXTS, pickle.loads(pickle.dumps(parser))) == roots(TEXTS, parser)
    with Client(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as client:
        bag = dask.bag.from_sequence(TEXTS, npartitions=3)
        assert bag.map_partitions(roots, client.scatter(parser)).compute() == roots(TEXTS, parser)


def test_parsing_imports_no_framework():
    code = "import sys, korean_parser as k; k.load().parse('비'); print(*sys.modules)"
    modules = run_python("-c", code, check=True).stdout.split()
    assert b"onnxruntime" in modules
    assert not {b"tensorflow", b"keras", b"pandas", b"kiwipiepy"} & set(modules)


def test_the_models_leave_the_wheel_under_45_megabytes():
    files = [f for f in shipped_models("korean_parser")["ud"].parent.rglob("*") if f.is_file()]
    assert sum(len(zlib.compress(file.read_bytes())) for file in files) < 39e6


@pytest.mark.parametrize(
    ("model", "corpus", "las"),
    [
        ("ud", "ud-korean-gsd", 85.5),
        ("sejong", "klue-dp", 88.8),
        ("paper-demo", "ud-korean-gsd", 76.5),
    ],
)
def test_accuracy(real_corpora, model, corpus, las):
    assert korean_parser.evaluate(corpus, model).las >= las


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("초반은 좋았지만 마지막은 지루했다.", ["초반 - 좋다", "마지막 - 지루하다"]),
        ("방이 넓지도 깨끗하지도 않았어요.", ["방 - not 넓다", "방 - not 깨끗하다"]),
        ("시는 '청년 수당'을 도입했다.", ["시 청년 수당 도입하다"]),
        ("검찰은 지난 12일 회장을 소환했다.", ["검찰 회장 소환하다"]),
        ("작년에 이어 올해도 물가가 올랐다.", ["물가 - 오르다"]),
        ("폭우에도 불구하고 경기가 열렸다.", ["경기 - 열리다"]),
        ("한ㆍ중 장관이 만났다.", ["한ㆍ중 장관 - 만나다"]),
    ],
)
def test_only_real_predicates_and_whole_arguments_make_rows(parser, text, rows):
    def row(c):
        arguments = [part.bare if part else "-" for part in (c.subject, c.object)]
        return " ".join([*arguments, *["not"] * c.negated, c.predicate_lemma])

    assert [row(clause) for clause in parser.parse(text)[0].clauses] == rows
