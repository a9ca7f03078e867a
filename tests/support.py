"""Small models and checks that several test files use."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import keras
import numpy as np

import khasi_chunker
import korean_parser
from parsing_core.corpora import data_file
from parsing_core.runtime.network import Network
from parsing_core.settings import Schedule

KOREAN_SAMPLE = data_file("samples/korean.conllu")
KHASI_SAMPLE = data_file("samples/khasi.txt")
SAVED_MODELS = Path(__file__).parent / "saved_models"
OVERFIT = {
    "min_count": 1,
    "dropout": 0.0,
    "feature_dropout": 0.0,
    "rare_dropout": 0.0,
    "embedding_width": 16,
    "schedule": Schedule(epochs=50, learning_rate=0.015, patience=50),
}


def tiny_parser_settings(preset, **changes):
    sizes = {"encoder_units": 24, "encoder_depth": 1, "arc_units": 32, "label_units": 24}
    if preset == "paper":
        sizes["decoder_units"] = 48
    return replace(getattr(korean_parser, preset.upper()), **{**OVERFIT, **sizes, **changes})


def tiny_chunker_settings(preset, **changes):
    sizes = {"units": 16, "word_units": 16}
    settings = replace(getattr(khasi_chunker, preset.upper()), **changes)
    used = {k: v for k, v in {**OVERFIT, **sizes}.items() if k not in settings.unused()}
    return replace(settings, **{**used, **changes})


def run_python(*arguments, **options):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, **options)


@keras.saving.register_keras_serializable(package="tests")
class WindowEncoder(keras.layers.Layer):
    """A researcher's own encoder."""

    def build(self, shape):
        self.convolution = keras.layers.Conv1D(48, 5, padding="same", activation="tanh")
        self.convolution.build(shape)
        self.supports_masking = True

    def call(self, words, mask):
        if mask is not None:
            words = words * keras.ops.cast(mask, words.dtype)[..., None]
        return self.convolution(words)


def check_layer(make, arrays, tmp_path, call=lambda layer, inputs: layer(*inputs)):
    """The layer works in a plain model: it trains, and survives its config and a saved file."""
    inputs = [keras.Input((None, *a.shape[2:]), dtype=a.dtype.name) for a in arrays]
    layer = make()
    model = keras.Model(inputs, keras.tree.flatten(call(layer, inputs))[0])
    assert type(layer).from_config(layer.get_config()).get_config() == layer.get_config()
    before = model.predict_on_batch(arrays)
    fixed = [keras.Input(a.shape[1:], dtype=a.dtype.name) for a in arrays]
    assert keras.tree.flatten(call(layer, fixed))[0].shape[1:] == before.shape[1:]
    assert np.isfinite(before).all()
    model.compile("adam", "mse", jit_compile=keras.backend.backend() == "jax")
    model.train_on_batch(arrays, np.clip(before, -5, 5) + 1)
    after = model.predict_on_batch(arrays)
    assert not np.array_equal(before, after)
    model.save(tmp_path / "model.keras")
    again = keras.saving.load_model(tmp_path / "model.keras", compile=False)
    np.testing.assert_allclose(again.predict_on_batch(arrays), after, atol=1e-5)


def numpy(tensor):
    return keras.ops.convert_to_numpy(tensor)


def on_keras(analyser):
    """Have a loaded model run on its Keras file, and not on its export."""
    network = analyser.network
    analyser.network = Network(network.package, network.parts, model=network.model)
    return analyser
