"""A trained parser: sentences in, the same sentences out with heads, labels and tags."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict

import numpy as np

from korean_parser import calibration
from korean_parser.best.decoding import HeadSelection
from korean_parser.decoder import Decoder
from korean_parser.paper.decoding import StackPointer, Step
from korean_parser.sentence import Sentence, split_sentences
from korean_parser.settings import Settings
from korean_parser.text.own_features import WordFeatures
from korean_parser.text.splitting import Splitter
from parsing_core.checks import check_length
from parsing_core.errors import InputError
from parsing_core.files.text import PathLike
from parsing_core.runtime import saving
from parsing_core.runtime.analyser import Analyser
from parsing_core.schedule import Schedule

PACKAGE = "korean_parser"
DECODERS: dict[str, type[Decoder]] = {"best": HeadSelection, "paper": StackPointer}
MAX_BEAM = 64


class Parser(Analyser[Sentence]):
    """Get one from `load` or `train`. It can be shared by threads, and pickled for workers."""

    window_words = 30_000
    batch_words = 1200
    keep_spacing = False

    def __init__(self, decoder: Decoder) -> None:
        super().__init__(decoder)
        self.decoder, self.settings = decoder, decoder.settings
        self.features, self.scheme = decoder.features, decoder.scheme

    def parse(self, text: str) -> list[Sentence]:
        """Split running text into sentences and words, and parse them."""
        return next(self.parse_many([text]))

    def parse_many(self, texts: Iterable[str | None]) -> Iterator[list[Sentence]]:
        """One list for each text, in order, lazily. Blank, None and NaN give an empty list."""
        return self.analyse_texts(texts)

    def parse_tokens(self, tokens: Iterable[str]) -> Sentence:
        """Parse one sentence that is already split into words."""
        return next(self.analyse([Sentence.from_tokens(tokens)]))

    def parse_sentences(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Replace heads and labels in place, and fill the lemma and POS fields that are `_`."""
        return self.analyse(sentences)

    def split(self, text: str) -> Iterator[Sentence]:
        """Unparsed sentences, with tokens as this model's treebank has them."""
        return split_sentences([text], self.scheme.tokenizer, self.keep_spacing)

    def split_texts(self, texts: Iterable[str]) -> Iterator[list[Sentence]]:
        """As `split` for each text, but short ones go through the segmenter together."""
        for pieces in Splitter(self.scheme.tokenizer, self.keep_spacing).texts(texts):
            yield [Sentence.from_spans(*piece) for piece in pieces]

    def trace(self, sentence: str | Sentence) -> list[Step]:
        """The stack, pointer distribution and action at each greedy step of a `paper` model."""
        if not isinstance(self.decoder, StackPointer):
            raise InputError("only a stack-pointer model has steps; train one with preset 'paper'")
        sentences = list(self.split(sentence)) if isinstance(sentence, str) else [sentence]
        if len(sentences) != 1:
            raise InputError(f"the text has {len(sentences)} sentences; trace one at a time")
        [(batch, _)] = self.batches([check_length(sentences[0])])
        return self.decoder.trace(self.network, batch)

    def calibrate(self, dev: Sequence[Sentence]) -> None:
        """Fit `confidence` to how often heads are right in these gold sentences."""
        probabilities, right = [], []
        for batch, sentences in self.batches(dev):
            parses, real = self.decoder.decode(self.network, batch), batch["mask"]
            probabilities.append(parses["confidence"][real])
            right.append(parses["heads"][real] == self.decoder.targets(sentences)["heads"])
        if sum(map(len, right)) >= calibration.MIN_WORDS:
            self.decoder.calibration = calibration.fit_calibration(
                np.concatenate(probabilities), np.concatenate(right)
            )

    def description(self) -> saving.Description:
        return {"settings": asdict(self.settings), **self.decoder.to_dict()}


def load(
    model: PathLike = "ud",
    threads: int = 1,
    *,
    keep_spacing: bool = False,
    beam: int = 1,
    word_features: WordFeatures | None = None,
) -> Parser:
    """Open a shipped model (`ud`, `sejong` or `paper-demo`), or a folder that `train` wrote.

    With `keep_spacing`, no word is cut where a space seems to be missing.
    A `paper` model keeps `beam` candidates at each step. One that was trained with
    `word_features` needs the same functions again.
    """
    saved = saving.load(model, PACKAGE)
    values = saved.description["settings"]
    settings = Settings(
        **{**values, "parts": tuple(values["parts"]), "schedule": Schedule(**values["schedule"])}
    )
    decoder = DECODERS[settings.preset](settings, saved.description, word_features)
    if not 1 <= beam <= MAX_BEAM:
        raise InputError(f"the beam is {beam}; give 1 to {MAX_BEAM}")
    if isinstance(decoder, StackPointer):
        decoder.beam = beam
    elif beam > 1:
        raise InputError(f"{model} finds its best tree without a beam; leave the beam out")
    parser = Parser(decoder)
    parser.network = saved.network(decoder.network_module, threads)
    parser.keep_spacing = keep_spacing
    return parser
