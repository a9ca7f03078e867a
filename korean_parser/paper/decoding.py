"""The decoder of `paper`: a stack-pointer network, which builds the tree from the root down."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from korean_parser.scheme import Scheme
from korean_parser.sentence import Sentence
from korean_parser.settings import Settings
from korean_parser.transitions import Stacks, oracle
from parsing_core.batching import Arrays, Example
from parsing_core.runtime.engines import Engine, KerasEngine
from parsing_core.runtime.network import Network
from parsing_core.vocabulary import IGNORED

if TYPE_CHECKING:
    import keras

    from parsing_core.training import Losses


@dataclass(frozen=True)
class Step:
    """One step of a parse. Numbers are word ids, with 0 for the artificial root."""

    stack: tuple[int, ...]  # before the action, top last
    probabilities: NDArray  # of pointing at 0, 1, ..., n
    action: str  # "push" or "pop"
    word: int
    label: str | None  # of the arc that a push adds


class StackPointer:
    exportable = False  # decoding calls the network anew at every step

    def __init__(self, settings: Settings, scheme: Scheme) -> None:
        self.settings, self.scheme = settings, scheme
        self._engines: tuple[Engine, Engine] | None = None

    def connect(self, states: Any, mask: Any, attention: Any = None) -> tuple[dict, dict]:
        """The further inputs and the outputs of a network whose encoder gives `states`.

        Training is teacher-forced: the oracle's stacks are inputs, so all steps run at once.
        """
        import keras

        from korean_parser.layers import LabelScorer, PointerAttention, PrependRoot, StackDecoder
        from parsing_core.layers.base import ids_input, named

        settings = self.settings
        context, pointed = ids_input("context", 3), ids_input("pointed")
        allowed = keras.Input((None, None), dtype="bool", name="allowed")
        words = PrependRoot(name="root")(states)
        decoder = StackDecoder(2 * settings.encoder_units, settings.dropout, name="decoder")
        steps, _, _ = decoder(words, context)
        attention = attention or PointerAttention(settings.arc_units)
        pointer = named(attention, "attention")(steps, words, allowed)
        labeller = LabelScorer(
            len(self.scheme.labels), settings.label_units, settings.dropout, name="labeller"
        )
        outputs = {"pointer": pointer, "labels": labeller(steps, words, pointed, pointer)}
        return {"context": context, "allowed": allowed, "pointed": pointed}, outputs

    def losses(self) -> Losses:
        from parsing_core.training import WordLoss

        return {"pointer": (WordLoss(), 2.0), "labels": (WordLoss(), 1.0)}  # two steps a word

    def example(self, sentence: Sentence, features: Arrays) -> Example:
        pointed = np.array(oracle([word.head or 0 for word in sentence]), np.int32)
        stacks = Stacks([len(sentence)])
        steps = [(stacks.context(), stacks.allowed(), stacks.apply(p)) for p in pointed[:, None]]
        context, allowed, pushed = map(np.concatenate, zip(*steps, strict=True))
        labels = self.scheme.labels.ids(word.label for word in sentence)[pointed - 1]
        inputs = {**features, "context": context, "allowed": allowed, "pointed": pointed}
        return inputs, {"pointer": pointed, "labels": np.where(pushed, labels, IGNORED)}

    def decode(self, network: Network, batch: Arrays) -> Arrays:
        """Each word's head (as in `trees`), label and confidence."""
        shape = batch["mask"].shape
        heads, labels, confidence = np.zeros(shape, int), np.zeros(shape, int), np.zeros(shape)
        for top, probabilities, pointed, label in self._steps(network, batch):
            rows = np.flatnonzero(pointed != top)
            child, head = pointed[rows] - 1, top[rows] - 1
            heads[rows, child] = np.where(head < 0, child, head)
            labels[rows, child] = label[rows]
            confidence[rows, child] = probabilities[rows, pointed[rows]]
        return {"heads": heads, "labels": labels, "confidence": confidence}

    def trace(self, network: Network, batch: Arrays) -> list[Step]:
        """Every step for the batch's first sentence."""
        steps, stack = [], (0,)
        for _, probabilities, pointed, label in self._steps(network, batch):
            word = int(pointed[0])
            if word == stack[-1]:
                steps.append(Step(stack, probabilities[0], "pop", word, None))
                stack = stack[:-1]  # type: ignore[assignment]
            else:
                name = self.scheme.labels.items[label[0]]
                steps.append(Step(stack, probabilities[0], "push", word, name))
                stack = (*stack, word)  # type: ignore[assignment]
        return steps

    def _steps(self, network: Network, batch: Arrays) -> Iterator[tuple[NDArray, ...]]:
        """Greedy decoding: one candidate is kept at each step (Eqs. 1 and 2)."""
        self._engines = self._engines or _split(network.model)
        encode, step = self._engines
        words = encode(batch)["words"]
        stacks = Stacks(batch["mask"].sum(axis=1))
        output = cell = np.zeros((len(words), 2 * self.settings.encoder_units), np.float32)
        for _ in range(2 * batch["mask"].shape[1]):
            allowed = stacks.allowed()
            position = {"context": stacks.context()[:, None], "allowed": allowed[:, None]}
            scores = step({**position, "words": words, "output": output, "cell": cell})
            output, cell = scores["output"], scores["cell"]
            logits = np.where(allowed, scores["pointer"][:, 0], -np.inf)
            pointed = logits.argmax(axis=-1)
            odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
            label = self.scheme.best_labels(scores["labels"][:, 0], is_root=stacks.top == 0)
            yield stacks.top, odds / odds.sum(axis=-1, keepdims=True), pointed, label
            stacks.apply(pointed)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_engines": None}


def _split(model: keras.Model) -> tuple[Engine, Engine]:
    """The same layers as two models: the encoder, and a single step of the decoder."""
    import keras

    layer = model.get_layer
    encoded = layer("root").output
    features = {n: t for n, t in model.input.items() if n not in ("context", "allowed", "pointed")}
    inputs = {
        "words": keras.Input(encoded.shape[1:], name="words"),
        "context": keras.Input((1, 3), dtype="int32", name="context"),
        "allowed": keras.Input((1, None), dtype="bool", name="allowed"),
        "output": keras.Input((layer("decoder").units,), name="output"),
        "cell": keras.Input((layer("decoder").units,), name="cell"),
    }
    words, context, allowed, *state = inputs.values()
    steps, output, cell = layer("decoder")(words, context, state)
    pointer = layer("attention")(steps, words, allowed)
    labels = layer("labeller")(steps, words, None, pointer)
    step = keras.Model(
        inputs, {"pointer": pointer, "labels": labels, "output": output, "cell": cell}
    )
    return KerasEngine(keras.Model(features, {"words": encoded})), KerasEngine(step)
