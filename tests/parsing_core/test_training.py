import keras
import numpy as np
import pytest

import khasi_chunker
import korean_parser
from korean_parser import PAPER, Parser
from parsing_core import InputError
from parsing_core.corpora import seeded_tenth
from parsing_core.settings import Schedule
from parsing_core.training import Examples
from tests.support import KHASI_SAMPLE, tiny_chunker_settings


def train(schedule=None, **options):
    schedule = schedule or Schedule(epochs=4)
    settings = tiny_chunker_settings("paper", bidirectional=False, dropout=0.2, schedule=schedule)
    return khasi_chunker.train(KHASI_SAMPLE, preset=settings, progress=False, **options)


def weights(chunker):
    return np.concatenate([array.ravel() for array in chunker.model.get_weights()])


def test_one_seed_gives_one_result_even_when_interrupted(tmp_path):
    begun = []

    def interrupt_once(epoch, logs):
        begun.append(epoch)
        if begun == [0, 1, 2]:
            raise KeyboardInterrupt

    options = {
        "out": tmp_path / "model",
        "callbacks": [keras.callbacks.LambdaCallback(interrupt_once)],
    }
    with pytest.raises(KeyboardInterrupt):
        train(**options)
    assert [path.name for path in tmp_path.iterdir()] == ["model.checkpoint.npz"]
    resumed = train(**options)
    assert begun == [0, 1, 2, 2, 3]
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
    assert np.array_equal(weights(resumed), weights(train()))
    assert not np.array_equal(weights(resumed), weights(train(seed=1)))


class Interrupt(keras.callbacks.Callback):
    def on_epoch_begin(self, epoch, logs=None):
        if epoch == 1:
            raise KeyboardInterrupt


@pytest.mark.parametrize("change", ["dev", "last digit of the initial weights"])
def test_a_checkpoint_belongs_to_its_dev_set_and_not_to_its_runtime(tmp_path, caplog, change):
    def embedding(value):
        start = keras.initializers.Constant(value)
        return lambda sizes: keras.layers.Embedding(sizes["pos_ids"], 4, start)

    gold = khasi_chunker.read_corpus(KHASI_SAMPLE)
    first = {"out": tmp_path / "model", "dev": gold[:5], "word_layer": embedding(0.1)}
    with pytest.raises(KeyboardInterrupt):
        train(**first, callbacks=[Interrupt()])
    changed = {"dev": gold[5:]} if change == "dev" else {"word_layer": embedding(0.1 + 1e-7)}
    with caplog.at_level("INFO"):
        train(**first | changed)
    assert ("is from another run" if change == "dev" else "Resuming after epoch 1") in caplog.text


@pytest.mark.parametrize(("seconds", "expected"), [(180, [False] * 4), (0, [True] * 4)])
def test_a_checkpoint_is_written_by_the_clock(tmp_path, monkeypatch, seconds, expected):
    monkeypatch.setattr("parsing_core.checkpoints.CHECKPOINT_SECONDS", seconds)
    seen = []
    look = keras.callbacks.LambdaCallback(
        on_epoch_end=lambda *_: seen.append(any(tmp_path.iterdir()))
    )
    train(out=tmp_path / "model", callbacks=[look])
    assert seen == expected


def test_without_tensorflow_a_model_still_runs_and_training_says_why_it_cannot(monkeypatch):
    monkeypatch.setattr("parsing_core.runtime.network.find_spec", lambda name: name == "keras")
    chunker = khasi_chunker.load()
    assert chunker.chunk("Ka miaw")[0].chunks
    for needs_keras in (train, lambda: chunker.model):
        with pytest.raises(InputError, match="needs keras and tensorflow.*Intel Macs"):
            needs_keras()


def test_under_jax_batches_have_a_dozen_shapes_at_most(real_corpora, monkeypatch):
    monkeypatch.setattr(keras.backend, "backend", lambda: "jax")
    sentences, parser = korean_parser.read_treebank("ud-korean-gsd"), Parser(PAPER)
    parser.learn(sentences)
    examples = Examples(parser, parser.decoder, sentences, PAPER.schedule)
    batches = list(examples.epoch([0, 0]))
    shapes = {tuple(array.shape for side in batch for array in side.values()) for batch in batches}
    assert len(batches) == examples.steps and 3 < len(shapes) <= 12
    shown = {row.tobytes().rstrip(b"\0") for inputs, _ in batches for row in inputs["word"]}
    assert shown == {parser.encode([s])["word"].tobytes().rstrip(b"\0") for s in sentences}


def test_a_damaged_checkpoint_is_passed_over(tmp_path, write, caplog):
    np.savez(checkpoint := tmp_path / "model.checkpoint.npz", run="half-copied")
    checkpoint.write_bytes(checkpoint.read_bytes().replace(b"h\0\0\0a", b"?\0\0\0a"))
    assert len(train(out=tmp_path / "model").history) == 4
    assert "is damaged, so training starts anew" in caplog.text


def test_stops_early_and_keeps_the_best_epoch():
    class Wreck(keras.callbacks.Callback):
        def on_epoch_begin(self, epoch, logs=None):
            if epoch >= 6:
                self.model.set_weights([w * 0 for w in self.model.get_weights()])

    chunker = train(Schedule(epochs=40, learning_rate=0.05, patience=4), callbacks=[Wreck()])
    scores = [logs["training_score"] for logs in chunker.history]
    assert len(scores) <= 10
    assert khasi_chunker.evaluate(KHASI_SAMPLE, chunker).f1 == max(scores) > scores[-1]


@pytest.mark.parametrize(("after", "culprit"), [(0, "the loss"), (2, "a weight")])
def test_a_nan_saves_nothing(tmp_path, after, culprit):
    class Poison(keras.callbacks.Callback):
        def on_train_batch_end(self, batch, logs=None):
            if batch == after:  # an epoch has three
                self.model.set_weights([w * np.nan for w in self.model.get_weights()])

    with pytest.raises(InputError, match=f"{culprit} became nan in epoch 1"):
        train(out=tmp_path / "model", callbacks=[Poison()])
    assert not list(tmp_path.iterdir())


def test_a_seeded_tenth_is_held_out():
    train, dev = seeded_tenth(list(range(200)), seed=3)
    assert (len(dev), sorted(train + dev)) == (20, list(range(200)))
    assert dev == seeded_tenth(list(range(200)), 3)[1] != seeded_tenth(list(range(200)), 4)[1]
