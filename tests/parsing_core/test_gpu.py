"""With Keras made to believe in a GPU. It then traces cuDNN's operators, and compiles with XLA."""

import sys

import keras
import numpy as np
import pytest

import khasi_chunker
import korean_parser
from khasi_chunker.layers import CRF, CRFLoss
from parsing_core.training import WordLoss
from tests.support import KHASI_SAMPLE, KOREAN_SAMPLE, SAVED_MODELS, on_keras, run_python

IDS, TAGS = np.array([[1, 2, 2], [2, 1, 0]]), np.array([[0, 1, 0], [1, 0, -1]])


@pytest.fixture
def gpu(monkeypatch):
    recurrent = sys.modules["keras.src.backend.tensorflow.rnn"]
    monkeypatch.setattr(recurrent, "_is_gpu_available", lambda: True)


def operators(model):
    import tensorflow as tf

    from parsing_core.runtime.network import tensor_specs

    graph = tf.function(model.call).get_concrete_function(tensor_specs(model)).graph
    return str(graph.as_graph_def())


@pytest.mark.parametrize("preset", ["best", "paper"])
@pytest.mark.parametrize(
    ("kind", "package", "sample", "measure"),
    [
        ("parser", korean_parser, KOREAN_SAMPLE, "las"),
        ("chunker", khasi_chunker, KHASI_SAMPLE, "f1"),
    ],
)
def test_a_model_saved_there_has_its_export(gpu, tmp_path, preset, kind, package, sample, measure):
    model = package.load(SAVED_MODELS / f"format-1/{kind}-{preset}")
    on_keras(model)
    model.save(tmp_path / "model")
    assert "CudnnRNN" in operators(model.model)  # so the pretence works, and saving leaves it on
    saved = package.load(tmp_path / "model")
    assert list((tmp_path / "model").glob("*.onnx"))
    assert getattr(package.evaluate(sample, saved), measure) == 100


def tagger(*more):
    ids = keras.Input((None,), dtype="int32")
    scores = keras.layers.Embedding(3, 2, mask_zero=True)(ids)
    for layer in more:
        scores = layer(scores)
    return keras.Model(ids, scores)


def test_the_crf_trains_where_xla_is_the_default(monkeypatch):
    import tensorflow as tf

    devices = [tf.config.PhysicalDevice("/physical_device:GPU:0", "GPU")]
    monkeypatch.setattr(tf.config, "list_physical_devices", lambda *_: devices)
    plain, with_crf = tagger(), tagger(crf := CRF())
    plain.compile("adam", WordLoss())
    with_crf.compile(keras.optimizers.Adam(0.1), CRFLoss(crf))
    monkeypatch.undo()
    assert plain.jit_compile and not with_crf.jit_compile
    losses = with_crf.fit(IDS, TAGS, epochs=5, verbose=0).history["loss"]
    assert losses[-1] < losses[0]


def test_a_model_compiled_with_our_loss_reloads(tmp_path):
    model = tagger()
    model.compile("adam", WordLoss())
    model.fit(IDS, TAGS, verbose=0)
    model.save(tmp_path / "model.keras")
    again = keras.saving.load_model(tmp_path / "model.keras")
    assert again.evaluate(IDS, TAGS, verbose=0) == model.evaluate(IDS, TAGS, verbose=0)


@pytest.mark.parametrize("beam", [1, 4])
def test_decoding_sends_the_encoded_words_to_the_device_once(monkeypatch, beam):
    parser = on_keras(korean_parser.load(SAVED_MODELS / "format-2/parser-paper", beam=beam))
    step, sent = parser.network._keras_engines["step"], []
    predict = step._predict
    monkeypatch.setattr(
        step, "_predict", lambda inputs: sent.append(inputs["words"]) or predict(inputs)
    )
    parser.parse_tokens("고양이가 작은 생선을 먹었다 .".split())
    assert len(sent) >= 5 and len(set(map(id, sent))) == 1 and keras.ops.is_tensor(sent[0])


def test_a_process_takes_only_the_gpu_memory_that_it_needs():
    code = "import os, korean_parser; korean_parser.load().model; print(*os.environ.items())"
    assert b"('TF_FORCE_GPU_ALLOW_GROWTH', 'true')" in run_python("-c", code, env={}).stdout
