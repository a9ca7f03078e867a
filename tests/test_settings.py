"""A setting changes the model, or `train` refuses it."""

from dataclasses import fields, replace

import pytest

import khasi_chunker
import korean_parser
from parsing_core import InputError
from parsing_core.fine_tuning import CORRECTIONS, FINE_TUNING, for_fine_tuning
from parsing_core.settings import choose_settings
from tests.support import KHASI_SAMPLE, KOREAN_SAMPLE

SAMPLES = {korean_parser: KOREAN_SAMPLE, khasi_chunker: KHASI_SAMPLE}


@pytest.mark.parametrize(
    ("package", "preset", "changes", "message"),
    [
        (khasi_chunker, "PAPER", {"depth": 3}, "depth is 3; that changes nothing"),
        (khasi_chunker, "PAPER", {"features": "words"}, "reads POS tags alone"),
        (khasi_chunker, "BEST", {"bidirectional": False}, "nothing without preset paper"),
        (khasi_chunker, "BEST", {"features": "pos", "word_units": 8}, "word_units is 8"),
        (khasi_chunker, "BEST", {"features": "word"}, "choose from: words, pos"),
        (korean_parser, "BEST", {"pos_tags": "kiwi"}, 'nothing without features="syllables"'),
        (korean_parser, "BEST", {"cnn": False}, "cnn is False"),
        (korean_parser, "PAPER", {"tag_weight": 2.0}, "tag_weight is 2.0"),
        (korean_parser, "PAPER", {"parts": ("frist",)}, "any of: first, first_two"),
        (korean_parser, "PAPER", {"parts": "last"}, "give a tuple"),
        (korean_parser, "PAPER", {"arc_units": 30}, "multiple of 4"),
        (korean_parser, "PAPER", {"encoder_depth": 0}, "give 1 or more"),
        (korean_parser, "PAPER", {"dropout": 33}, "from 0 to 1"),
    ],
)
def test_train_refuses_a_setting_that_would_do_nothing(package, preset, changes, message):
    with pytest.raises(InputError, match=message):
        package.train(SAMPLES[package], preset=replace(getattr(package, preset), **changes))


@pytest.mark.parametrize(
    ("package", "settings"),
    [
        (korean_parser, korean_parser.BEST),
        (korean_parser, korean_parser.PAPER),
        (khasi_chunker, khasi_chunker.BEST),
        (khasi_chunker, replace(khasi_chunker.BEST, features="pos")),
        (khasi_chunker, khasi_chunker.PAPER),
    ],
    ids=lambda value: getattr(value, "preset", None),
)
def test_every_setting_is_read_in_training_or_is_declared_unused(monkeypatch, package, settings):
    read = set()

    class Watched(type(settings)):
        def __getattribute__(self, name):
            read.add(name)
            return super().__getattribute__(name)

    def build_only(model, *arguments):
        raise StopIteration

    watched = Watched(**vars(settings))
    monkeypatch.setattr("parsing_core.training.make_optimizer", build_only)
    # Checking and copying would read every field.
    monkeypatch.setattr(f"{package.__name__}.training.choose_settings", lambda *_: watched)
    monkeypatch.setattr(f"{package.__name__}.training.replace", lambda value, **_: value)
    with pytest.raises(StopIteration):
        package.train(SAMPLES[package])
    assert {field.name for field in fields(settings)} - read == set(settings.unused())


def test_a_paper_base_keeps_its_own_regularisation():
    presets = khasi_chunker.settings.PRESETS
    base = replace(presets["paper"], units=8, dropout=0.1)
    tuned = choose_settings(presets, None, base, None)
    assert tuned == replace(presets["paper"], units=8)

    def gentle(settings, sentences, has_dev, score=90):
        return for_fine_tuning(settings, {"F1": 95, "POS": score}, ["five."] * sentences, has_dev)

    assert gentle(tuned, 20, False, score=30) == tuned != gentle(tuned, 2, False, score=30)
    assert gentle(tuned, 1000, False) == replace(tuned, schedule=FINE_TUNING)
    slower = replace(FINE_TUNING, learning_rate=1.5e-4)
    assert gentle(tuned, 200, False) == replace(tuned, schedule=slower)
    memorising = replace(tuned, dropout=0, schedule=replace(CORRECTIONS, epochs=60))
    assert gentle(tuned, 20, False) == memorising
    assert gentle(tuned, 20, has_dev=True).schedule.enough is None


def test_fine_tuning_refuses_other_sizes():
    narrow = replace(korean_parser.load().settings, encoder_units=64)
    with pytest.raises(InputError, match="encoder_units is 64, but the model to fine-tune has 96"):
        korean_parser.train(KOREAN_SAMPLE, start_from="ud", preset=narrow)
