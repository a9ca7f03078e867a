import os
from pathlib import Path

from tests.support import run_python

TESTS = Path(__file__).parents[1]


def test_every_layer_passes_its_tests_under_jax():
    files = [TESTS / package / "test_layers.py" for package in ("korean_parser", "khasi_chunker")]
    result = run_python("-m", "pytest", "-q", *files, env={**os.environ, "KERAS_BACKEND": "jax"})
    assert result.returncode == 0, result.stdout.decode()[-3000:]
