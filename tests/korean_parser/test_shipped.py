import pickle
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import dask.bag
import pandas
import pytest
from dask.distributed import Client

import korean_parser
from korean_parser import Parser
from korean_parser.training import is_tree
from parsing_core.runtime.network import Network
from parsing_core.runtime.saving import shipped_models
from tests.support import run_python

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
        [(unicodedata.normalize("NFC", w.form), w.head, w.label, w.xpos) for w in sentence]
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
    on_keras = Parser(parser.decoder)
    on_keras.network = Network(parser.model, parser.network.module)
    assert [*map(analysis, on_keras.parse_many(TEXTS))] == [
        *map(analysis, parser.parse_many(TEXTS))
    ]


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


def test_the_models_fit_in_40_megabytes():
    folders = [shipped_models("korean_parser")[name] for name in ("ud", "sejong")]
    assert sum(file.stat().st_size for folder in folders for file in folder.iterdir()) < 40e6


@pytest.mark.parametrize(
    ("model", "corpus", "las"),
    [
        ("ud", "ud-korean-gsd", 84.0),
        ("sejong", "klue-dp", 86.2),
        ("paper-demo", "ud-korean-gsd", 77),
    ],
)
def test_accuracy(real_corpora, model, corpus, las):
    assert korean_parser.evaluate(corpus, model).las >= las
