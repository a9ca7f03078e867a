"""Each word's vector in its context, from a frozen Hugging Face encoder. Only this needs torch."""

import hashlib
import math
import threading
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from parsing_core import InputError, PathLike
from parsing_core.batching import by_length

BATCH_PIECES, MOST_PIECES = 2048, 510  # in a batch, and in one window of a sentence
Forms = tuple[str, ...]  # a sentence's words
_lock = threading.Lock()  # a tokeniser cannot serve two threads


@dataclass
class Pretrained:
    """What a model saves of its encoder. `mean` and `spread` are those of its training words."""

    name: str
    revision: str | None = None
    mean: Sequence[float] = ()
    spread: Sequence[float] = ()

    def __post_init__(self) -> None:
        self.remembered: dict[Forms, np.ndarray] | None = None  # training encodes each only once

    @classmethod
    def named(cls, name: PathLike) -> "Pretrained":
        name = str(Path(name).resolve() if Path(name).is_dir() else name)
        return cls(name, _open.__wrapped__(name, None)[2])  # the cache would hold it twice

    def vectors(self, sentences: Sequence[Forms]) -> np.ndarray:
        """A standardised row for each word. The first call is for the training sentences."""
        known = {} if self.remembered is None else self.remembered
        if new := [forms for forms in dict.fromkeys(sentences) if forms not in known]:
            with _lock:
                known.update(zip(new, self._encode(new), strict=True))
        rows = np.concatenate([known[forms] for forms in sentences])
        if not self.mean:
            self.mean, self.spread = rows.mean(0).tolist(), (rows.std(0) + 1e-3).tolist()
        return ((rows - np.array(self.mean, "f")) / np.array(self.spread, "f")).astype(np.float16)

    def _encode(self, sentences: list[Forms]) -> list[np.ndarray]:
        """The mean over a word's pieces, and over the middle layers, which know most of syntax."""
        tokenizer, model, _ = _open(self.name, self.revision)
        longest = min(MOST_PIECES, model.config.max_position_embeddings - 2)
        windows = tokenizer(
            [[unicodedata.normalize("NFC", form) for form in forms] for forms in sentences],
            is_split_into_words=True,
            truncation=True,
            max_length=longest,
            stride=longest // 4,  # a long sentence goes on in windows that overlap
            return_overflowing_tokens=True,
        )
        sums = [np.zeros((len(forms), model.config.hidden_size), "f") for forms in sentences]
        counts = [np.zeros((len(forms), 1), "f") for forms in sentences]
        for batch in by_length([len(ids) for ids in windows.input_ids], BATCH_PIECES):
            padded = tokenizer.pad({"input_ids": [windows.input_ids[i] for i in batch]})
            inputs = padded.convert_to_tensors("pt").to(model.device)
            layers = model(**inputs, output_hidden_states=True).hidden_states
            middle = np.mean([layer.cpu().numpy() for layer in layers[(len(layers) + 1) // 2 :]], 0)
            for window, pieces in zip(batch, middle, strict=True):
                sentence = windows.overflow_to_sample_mapping[window]
                for word, piece in zip(windows.word_ids(window), pieces, strict=False):
                    if word is not None:
                        sums[sentence][word] += piece
                        counts[sentence][word] += 1
        return [total / np.maximum(count, 1) for total, count in zip(sums, counts, strict=True)]


@cache
def _open(name: str, revision: str | None) -> tuple[Any, Any, str]:
    """The tokeniser, the first two thirds of the encoder, and a commit or a folder's checksum."""
    try:
        import torch
        from huggingface_hub import hf_hub_download
        from transformers import AutoConfig, AutoModel, AutoTokenizer, logging
    except ImportError:
        remedy = "install the extra `pretrained`, or run: pip install torch transformers"
        raise InputError(f"the encoder {name} needs torch and transformers; {remedy}") from None
    logging.set_verbosity_error()  # it would list the layers that are left out
    is_folder = Path(name).is_absolute()
    try:
        if not (is_folder or revision):
            revision = Path(hf_hub_download(name, "config.json")).parent.name  # its commit
        options = {"revision": revision, "trust_remote_code": False}
        config = AutoConfig.from_pretrained(name, **options)
        config.num_hidden_layers = math.ceil(config.num_hidden_layers * 2 / 3)
        tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True, **options)
        model = AutoModel.from_pretrained(name, config=config, dtype=torch.float32, **options)
    except Exception as error:  # the library raises many kinds
        command = f"hf download {name} --revision {revision or 'main'}"
        remedy = "put that folder back" if is_folder else f"check the name, or run `{command}`"
        raise InputError(f"cannot open the encoder {name} ({error!s:.200}); {remedy}") from error
    embeddings = model.get_input_embeddings().weight.detach().numpy()
    found = hashlib.sha256(embeddings).hexdigest() if is_folder else str(revision)
    if revision not in (None, found):
        raise InputError(f"{name} is not the encoder that the model was trained with; put it back")
    device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
    return tokenizer, model.requires_grad_(False).to(device), found
