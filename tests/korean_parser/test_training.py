import pickle
from dataclasses import replace
from functools import cache
from urllib.parse import unquote

import keras
import lxml.html
import numpy as np
import pytest

import korean_parser
from korean_parser import InputError, Sentence, read_treebank
from korean_parser.training import is_tree
from parsing_core.batching import collate
from parsing_core.vocabulary import IGNORED
from tests.support import KOREAN_SAMPLE, SAVED_MODELS, WindowEncoder, numpy, tiny_parser_settings

GOLD = read_treebank(KOREAN_SAMPLE)
both_presets = pytest.mark.parametrize("preset", ["best", "paper"])


def train(preset, sentences=GOLD, changes=None, **options):
    settings = tiny_parser_settings(preset, **(changes or {}))
    return korean_parser.train(sentences, preset=settings, progress=False, **options)


overfitted = cache(train)


def arcs(sentences):
    return [[(word.head, word.label) for word in sentence] for sentence in sentences]


def parsed(parser, sentences=GOLD):
    return list(parser.parse_sentences(sentence.without_annotation() for sentence in sentences))


def confidences(sentences):
    return [word.confidence for sentence in sentences for word in sentence]


@both_presets
def test_overfits_and_gives_the_same_after_saving(preset, tmp_path):
    parser = overfitted(preset)
    before = parsed(parser)
    assert arcs(before) == arcs(GOLD)
    parser.save(tmp_path / "model")
    assert not korean_parser.load(tmp_path / "model").network.takes_padding  # so it is the export
    for copy in (korean_parser.load(tmp_path / "model"), pickle.loads(pickle.dumps(parser))):
        assert arcs(parsed(copy)) == arcs(GOLD)
        assert confidences(parsed(copy)) == pytest.approx(confidences(before), abs=2e-3)


@both_presets
def test_random_weights_give_trees_alone_as_in_a_batch(preset):
    parser = overfitted(preset)
    trained, random = parser.model.get_weights(), np.random.default_rng(0)
    parser.model.set_weights([random.normal(0, 0.4, w.shape) for w in trained])
    try:
        forms = [word.form for sentence in GOLD for word in sentence]
        sentences = [
            Sentence.from_tokens(random.choice(forms, n).tolist()) for n in (7, 1, 150, 2, 19)
        ]
        batched = parsed(parser, sentences)
        assert arcs(batched) == [arcs(parsed(parser, [sentence]))[0] for sentence in sentences]
    finally:
        parser.model.set_weights(trained)
    for sentence in batched:
        assert is_tree(sentence)
        assert all((word.label == "root") == (word.head == 0) for word in sentence)


@both_presets
def test_padding_changes_no_loss(preset):
    parser = overfitted(preset)
    wrong = Sentence.from_tokens(["온다", "비가", "."])
    for word, head in zip(wrong, (3, 0, 2), strict=True):
        word.head, word.label = head, "obj"
    features = {**parser.features.encode([wrong]), "mask": np.ones(3, bool)}
    inputs, targets = parser.decoder.example(wrong, features)
    losses = parser.decoder.losses(parser.model)

    def loss(extra):
        def widen(name, array, value):
            axes = 2 if name == "allowed" else 1
            widths = [(0, extra)] * axes + [(0, 0)] * (array.ndim - axes)
            return np.pad(array, widths, constant_values=value)

        outputs = parser.model(collate([{n: widen(n, a, 0) for n, a in inputs.items()}]))
        return sum(
            float(numpy(function(widen(name, targets[name], IGNORED)[None], outputs[name])))
            for name, (function, _) in losses.items()
        )

    assert loss(0) > 1
    assert loss(17) == pytest.approx(loss(0), rel=1e-4)
    assert loss(97) == pytest.approx(loss(0), rel=1e-4)


def test_trace_shows_each_push_and_pop():
    steps = overfitted("paper").trace("비가 온다.")
    assert [(step.stack, step.action, step.word, step.label) for step in steps] == [
        ((0,), "push", 2, "root"),
        ((0, 2), "push", 1, "nsubj"),
        ((0, 2, 1), "pop", 1, None),
        ((0, 2), "push", 3, "punct"),
        ((0, 2, 3), "pop", 3, None),
        ((0, 2), "pop", 2, None),
    ]
    for step in steps:
        assert step.probabilities.sum() == pytest.approx(1)
        assert step.probabilities.argmax() == step.word


def test_a_trace_shows_every_step_and_keeps_text_as_text():
    words = ["<script>", "온다"]
    steps = korean_parser.load("paper-demo").trace(Sentence.from_tokens(words), {"온다": '"<i>'})
    page = lxml.html.fromstring(steps._repr_html_())
    assert isinstance(steps, list)
    assert [title.text[:11] for title in page.iter("b")] == [f"Step {n} of 4" for n in (1, 2, 3, 4)]
    assert not page.xpath("//script | //i")
    assert '온다 "<i>' in page.text_content()
    pictures = [unquote(image.get("src").partition(",")[2]) for image in page.iter("img")]
    assert [picture.count("&lt;script&gt;") for picture in pictures] == [1] * 4


@pytest.mark.parametrize(
    ("encoder", "message"),
    [(WindowEncoder(), "give its class"), (lambda: keras.layers.Dense(8), "takes no mask")],
)
def test_an_unfit_encoder_is_refused_with_its_remedy(encoder, message):
    with pytest.raises(InputError, match=message):
        train("best", encoder=encoder)


@keras.saving.register_keras_serializable(package="tests")
class DotPointer(keras.layers.Layer):
    def call(self, steps, words, allowed):
        return keras.ops.where(allowed, keras.ops.einsum("bte,bne->btn", steps, words), -1e4)


@keras.saving.register_keras_serializable(package="tests")
class WholeWords(keras.layers.Embedding):
    def build(self, ids_shape):
        super().build(ids_shape["word"])

    def call(self, ids):
        return super().call(ids["word"])

    def compute_output_spec(self, ids):
        return super().compute_output_spec(ids["word"])


def test_own_layers_train_reload_and_score(tmp_path):
    scores = []
    train(
        "paper",
        out=tmp_path / "model",
        word_layer=lambda sizes: WholeWords(sizes["word"], 16),
        encoder=WindowEncoder,
        attention=DotPointer,
        callbacks=[
            keras.callbacks.LambdaCallback(
                on_epoch_end=lambda _, logs: scores.append(logs["training_score"])
            )
        ],
    )
    parser = korean_parser.load(tmp_path / "model")
    kinds = [type(parser.model.get_layer(name)) for name in ("word_layer", "encoder", "attention")]
    assert kinds == [WholeWords, WindowEncoder, DotPointer]
    assert korean_parser.evaluate(GOLD, parser).las_full == max(scores) > 90


def test_variant_with_pos_tags_needs_and_uses_them():
    same_forms = [replace(s, words=[replace(w, form="가") for w in s]) for s in GOLD]
    parser = train("paper", same_forms, {"pos_tags": "given", "parts": ()})
    assert korean_parser.evaluate(same_forms, parser).las > 90
    with pytest.raises(InputError, match="needs POS tags"):
        parser.parse("비가 온다.")


def test_fine_tuning_learns_new_words_and_labels():
    fixes = read_treebank(KOREAN_SAMPLE)
    for sentence in fixes[:2]:
        sentence[0].form, sentence[0].label = "뽀짝아", "vocative"
    base = overfitted("best")
    tuned = train("best", fixes, start_from=base, epochs=25)
    assert arcs(parsed(tuned, fixes)) == arcs(fixes)
    assert tuned.history[0]["training_score"] > 80  # so it did start from the base
    assert "뽀짝아" in tuned.features.vocabularies["affixes"]
    assert "vocative" not in base.scheme.labels


def test_corrections_are_learnt_and_little_else_changes(real_corpora, caplog):
    dev = read_treebank("ud-korean-gsd:dev")
    corrections, others = dev[300:320], dev[:300] + dev[320:]
    corrections[0][0].label = "nsujb"
    tuned = korean_parser.train(corrections, start_from="ud", progress=False)
    assert korean_parser.evaluate(corrections).las < 90
    assert korean_parser.evaluate(corrections, tuned).las >= 95
    before, after = korean_parser.evaluate(others), korean_parser.evaluate(others, tuned)
    for column in ("las", "upos", "xpos", "lemmas"):  # the corrections have new XPOS tags too
        assert getattr(after, column) >= getattr(before, column) - 0.4
    assert "typing errors (labels): nsujb" in caplog.text


def test_fine_tuning_on_heads_alone_keeps_the_labels():
    heads_only = [replace(s, words=[replace(w, label="_") for w in s]) for s in GOLD]
    tuned = korean_parser.train(heads_only, start_from=overfitted("best"), progress=False)
    assert arcs(parsed(tuned)) == arcs(GOLD)


def test_fine_tuning_does_not_slice_one_layer_into_another():
    def narrower():
        return korean_parser.layers.BiLSTMEncoder(12, depth=1)

    with pytest.raises(InputError, match="differs from that of the model to fine-tune"):
        train("best", start_from=overfitted("best"), encoder=narrower)


def test_broken_trees_are_skipped_and_reported(write, caplog):
    def rows(*heads):
        return (
            "".join(f"{i}\t비\t_\t_\t_\t_\t{h}\tdep\t_\t_\n" for i, h in enumerate(heads, 1)) + "\n"
        )

    path = write(rows(2, 0) + rows(0, 0) + rows(2, 1, 0) + rows(0, 9) + rows(0, 2))
    train("best", path, epochs=1)
    assert f"Skipped 4 of 5 sentences, the first at {path}, line 4" in caplog.text
    assert korean_parser.evaluate(path, overfitted("best")).words == 11
    with pytest.raises(InputError, match="line 1: no sentence is a tree"):
        train("best", write(rows(0, 0)))


CORRECTED = """\
1	국을	국	NOUN	NNG+JKO	_	2	obj	_	_
2	저어	젓다	VERB	VV+EC	_	0	root	_	_

1	하늘이	하늘	NOUN	NNG+JKS	_	2	nsubj	_	_
2	뿌예서	뿌옇다	ADJ	VA+EC	_	0	root	_	_
"""


def test_corrections_are_learnt_in_every_column_and_the_last_line_says_so(write, tmp_path, capsys):
    gold = read_treebank(write(CORRECTED))
    gold[0][0].upos = "PROPN"
    before = korean_parser.evaluate(gold)
    assert max(before.upos, before.lemmas) < 100
    tuned = korean_parser.train(gold, start_from="ud", out=tmp_path / "tuned")
    after = korean_parser.evaluate(gold, tmp_path / "tuned")
    assert (after.las, after.upos, after.xpos, after.lemmas) == (100, 100, 100, 100)
    printed, epochs = capsys.readouterr().err, len(tuned.history)
    assert "dev" not in printed.replace(str(tmp_path), "")
    assert printed.splitlines()[-1] == (
        f"Kept epoch {epochs} of {epochs}, which scores LAS with subtypes 100.00, UPOS 100.00, "
        "XPOS 100.00, lemmas 100.00 on the 2 training sentences. "
        f"It is saved as {tmp_path / 'tuned'}"
    )


@pytest.mark.parametrize("count", [5, 110])
def test_a_base_without_lemmas_gives_none_until_it_has_learnt_them(real_corpora, count):
    sentences = read_treebank("ud-korean-gsd:dev")[:count]
    base = korean_parser.load(SAVED_MODELS / "format-1/parser-best")
    tuned = korean_parser.train(sentences, start_from=base, epochs=1, progress=False)
    assert {word.lemma for word in tuned.parse("방은 넓다.")[0]} == {"_"}


def test_another_convention_gets_the_full_schedule_and_keeps_its_lemmas(real_corpora):
    klue = read_treebank("klue-dp:first-1000")
    tuned = korean_parser.train(klue[:50], start_from="ud", epochs=15, progress=False)
    assert replace(tuned.settings.schedule, epochs=None) == korean_parser.BEST.schedule
    scores = korean_parser.evaluate(klue[500:600], tuned)
    assert scores.las > 60 and scores.lemmas > 85
