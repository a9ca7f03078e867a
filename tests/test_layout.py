"""The packages keep the shape that docs/architecture.md describes."""

import ast
import doctest
import inspect
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import keras
import numpy as np
import pytest

import khasi_chunker.layers
import korean_parser.layers
from parsing_core.corpora import fetch
from parsing_core.layers.rare_dropout import RareDropout
from tests.support import run_python

ROOT = Path(__file__).parents[1]
PACKAGES = ("parsing_core", "korean_parser", "khasi_chunker")
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for package in PACKAGES
    for path in (ROOT / package).rglob("*.py")
}
LAYERS = {
    name: getattr(module, name)
    for module in (korean_parser.layers, khasi_chunker.layers)
    for name in module.__all__
} | {"RareDropout": RareDropout}


def imported_by(module):
    """Our own modules, wherever the import stands: in a function or for type checking too."""
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            inner = [f"{node.module}.{alias.name}" for alias in node.names]
            found |= {name if name in MODULES else node.module for name in inner}
    return found & set(MODULES)


def test_no_modules_import_each_other_in_a_circle():
    TopologicalSorter({module: imported_by(module) for module in MODULES}).prepare()


def test_a_package_imports_only_itself_and_the_core():
    for module in MODULES:
        packages = {name.partition(".")[0] for name in imported_by(module)}
        assert packages <= {"parsing_core", module.partition(".")[0]}, module


def test_training_the_papers_parser_passes_through_few_files(real_corpora, tmp_path):
    called = set()
    treebank = tmp_path / "few.conllu"
    treebank.write_text(
        fetch("ud-korean-gsd", "dev").read_text("utf-8")[:90_000].rpartition("\n\n")[0], "utf-8"
    )

    def note(frame, event, argument):
        if event == "call" and frame.f_code.co_flags & inspect.CO_OPTIMIZED:  # and not an import
            called.add(frame.f_code.co_filename)

    sys.setprofile(note)
    try:
        korean_parser.train(treebank, preset="paper", epochs=1, out=tmp_path / "model")
    finally:
        sys.setprofile(None)
    ours = [path for path in MODULES.values() if str(path) in called]
    assert 20 < len(ours) <= 34, ours


def test_decoding_imports_no_framework():
    modules = [f"{p}.{preset}.decoding" for p in PACKAGES[1:] for preset in ("paper", "best")]
    heavy = "{'keras', 'tensorflow', 'onnxruntime', 'pandas'} & set(sys.modules)"
    result = run_python("-c", f"import sys, {', '.join(modules)}; print({heavy})")
    assert result.stdout.strip() == b"set()", result.stderr.decode()


@pytest.mark.parametrize("name", [name for name in LAYERS if ">>>" in LAYERS[name].__doc__])
def test_a_layers_example_runs(name):
    layer = LAYERS[name]
    names = {**LAYERS, "np": np, "keras": keras, "ops": keras.ops}
    example = doctest.DocTestParser().get_doctest(layer.__doc__, names, name, None, None)
    failed, tried = doctest.DocTestRunner().run(example)
    assert tried and not failed
