import io
import json
import pickle
import shutil
import zipfile

import keras
import numpy as np
import pytest

import khasi_chunker
import korean_parser
from parsing_core import InputError
from parsing_core.runtime.network import Network, _for_older_keras
from parsing_core.runtime.saving import FORMAT_VERSION, shipped_models
from tests.support import KHASI_SAMPLE, KOREAN_SAMPLE, SAVED_MODELS, on_keras

SHIPPED = {**shipped_models("korean_parser"), **shipped_models("khasi_chunker")}


@pytest.mark.parametrize("name", SHIPPED)
def test_shipped_networks_use_no_argument_that_colabs_keras_lacks(name):
    config = zipfile.ZipFile(SHIPPED[name] / "network.keras").read("config.json")
    assert b"Functional" in config
    assert b"input_axes" not in config


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
@pytest.mark.parametrize("preset", ["best", "paper"])
@pytest.mark.parametrize(
    ("kind", "package", "sample", "measure"),
    [
        ("parser", korean_parser, KOREAN_SAMPLE, "las"),
        ("chunker", khasi_chunker, KHASI_SAMPLE, "f1"),
    ],
)
def test_models_saved_in_every_format_open_whole(version, preset, kind, package, sample, measure):
    """These folders overfit the samples. Never rebuild them: they stand for users' own models."""
    model = package.load(SAVED_MODELS / f"format-{version}/{kind}-{preset}")
    assert getattr(package.evaluate(sample, model), measure) == 100
    on_keras(model)  # its Keras file, not its export
    assert getattr(package.evaluate(sample, model), measure) == 100


def test_saving_drops_only_the_initialisers_unused_arguments(tmp_path):
    def config(**more):
        initializer = {"module": "keras.initializers", "config": {"gain": 0.0, **more}}
        return {"layers": [{"kernel": initializer, "config": {"activation": None}}]}

    with zipfile.ZipFile(tmp_path / "new.keras", "w") as archive:
        archive.writestr("config.json", json.dumps(config(input_axes=None)))
        archive.writestr("model.weights.h5", b"\0weights")
    trimmed = zipfile.ZipFile(io.BytesIO(_for_older_keras(tmp_path / "new.keras")))
    assert json.loads(trimmed.read("config.json")) == config()
    assert trimmed.read("model.weights.h5") == b"\0weights"


def test_a_model_with_code_in_it_is_refused(tmp_path):
    chunker = khasi_chunker.load()
    ids = keras.Input((1,))
    with_code = keras.Model(ids, keras.layers.Lambda(lambda x: x)(ids))
    chunker.network = Network(chunker.package, model=with_code)
    chunker.save(tmp_path / "model")
    with pytest.raises(khasi_chunker.InputError, match="Keras cannot open"):
        khasi_chunker.load(tmp_path / "model").chunk("Ka miaw")


@pytest.mark.parametrize(
    ("package", "name", "sample", "measure"),
    [
        (korean_parser, "parser-best", KOREAN_SAMPLE, "las"),
        (korean_parser, "parser-paper", KOREAN_SAMPLE, "las"),
        (khasi_chunker, "chunker-best", KHASI_SAMPLE, "f1"),
    ],
)
def test_what_runs_and_is_saved_is_what_the_user_holds(tmp_path, package, name, sample, measure):
    folder = SAVED_MODELS / "format-2" / name
    loaded = package.load(folder)
    weights = loaded.model.get_weights()
    loaded.save(tmp_path / "looked-at")
    assert not loaded.network.takes_padding  # so it is still on its export
    for file in folder.glob("*.onnx"):
        assert (tmp_path / "looked-at" / file.name).read_bytes() == file.read_bytes()

    random = np.random.default_rng(0)
    loaded.model.set_weights([random.normal(0, 0.5, array.shape) for array in weights])
    changed = getattr(package.evaluate(sample, loaded), measure)
    loaded.save(tmp_path / "changed")
    assert list((tmp_path / "changed").glob("*.onnx"))
    for copy in (package.load(tmp_path / "changed"), pickle.loads(pickle.dumps(loaded))):
        assert getattr(package.evaluate(sample, copy), measure) == changed < 100


def test_a_changed_model_is_not_fine_tuned_over_its_own_folder(tmp_path):
    folder = shutil.copytree(SAVED_MODELS / "format-3" / "chunker-best", tmp_path / "base")
    base = khasi_chunker.load(folder)
    base.model.set_weights([array + 1 for array in base.model.get_weights()])
    with pytest.raises(InputError, match="is the model to start from"):
        khasi_chunker.train(KHASI_SAMPLE, start_from=base, out=folder, epochs=1)
