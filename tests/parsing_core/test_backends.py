import contextlib
import os
from pathlib import Path

import keras
import pytest

import khasi_chunker
import korean_parser
from tests.support import (
    KHASI_SAMPLE,
    KOREAN_SAMPLE,
    run_python,
    tiny_chunker_settings,
    tiny_parser_settings,
)

TESTS = Path(__file__).parents[1]
MODELS = {
    "parser-best": (korean_parser, KOREAN_SAMPLE, tiny_parser_settings("best"), "las"),
    "parser-paper": (korean_parser, KOREAN_SAMPLE, tiny_parser_settings("paper"), "las"),
    "chunker-best": (khasi_chunker, KHASI_SAMPLE, tiny_chunker_settings("best"), "f1"),
    "chunker-paper": (khasi_chunker, KHASI_SAMPLE, tiny_chunker_settings("paper"), "f1"),
}


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["jax", "torch"])
def test_every_layer_passes_its_tests(backend):
    files = [TESTS / package / "test_layers.py" for package in ("korean_parser", "khasi_chunker")]
    result = run_python("-m", "pytest", "-q", *files, env={**os.environ, "KERAS_BACKEND": backend})
    assert result.returncode == 0, result.stdout.decode()[-3000:]


def train_everything(folder, setup):
    """Run in a process of its own, since a backend or a device is chosen once."""
    scope = contextlib.nullcontext()
    if setup.startswith("mixed"):
        keras.mixed_precision.set_global_policy(setup)
    if setup == "mirrored":
        import tensorflow as tf

        cpu, two = (
            tf.config.list_physical_devices("CPU")[0],
            [tf.config.LogicalDeviceConfiguration()] * 2,
        )
        tf.config.set_logical_device_configuration(cpu, two)
        scope = tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"]).scope()
    with scope:
        for name, (package, sample, settings, _) in MODELS.items():
            model = package.train(sample, preset=settings, out=Path(folder, name), progress=False)
            weight = model.model.trainable_variables[0]
            print(
                keras.backend.backend(), model.model.dtype_policy.name, type(weight.value).__name__
            )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("backend", "setup", "sign"),
    [
        ("jax", "plain", "jax float32"),
        ("torch", "plain", "torch float32"),
        ("tensorflow", "mixed_float16", "tensorflow mixed_float16"),
        ("tensorflow", "mixed_bfloat16", "tensorflow mixed_bfloat16"),
        ("tensorflow", "mirrored", "MirroredVariable"),
    ],
)
def test_every_model_learns_and_opens_again_under_the_defaults(tmp_path, backend, setup, sign):
    code = "import sys, tests.parsing_core.test_backends as t; t.train_everything(*sys.argv[1:])"
    environment = {**os.environ, "KERAS_BACKEND": backend}
    result = run_python("-c", code, tmp_path, setup, env=environment, cwd=TESTS.parent)
    assert result.returncode == 0, result.stderr.decode()[-3000:]
    assert result.stdout.decode().count(sign) == len(MODELS)
    for name, (package, sample, _, measure) in MODELS.items():
        assert getattr(package.evaluate(sample, tmp_path / name), measure) > 90, name
