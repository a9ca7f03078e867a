"""One small network that reads syllables, and says where words and sentences end.

It serves every model. recipes/korean/segmenter.py defines and trains it.
"""

from bisect import bisect
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from parsing_core.batching import Arrays
from parsing_core.runtime import saving
from parsing_core.runtime.network import Network

FOLDER = Path(__file__).parents[1] / "models" / "shared" / "segmenter"
INSIDE_WORD, WORD_END, SENTENCE_END = range(3)  # what the network can say of a character
TABLE_ROWS = 80_021  # a prime, so that the hashes spread
# Texts share one row. No convolution reaches across this gap, so none sees its neighbours.
GAP = "\uffff" * 4
SLICE, REACH = 4096, 12  # characters that the network reads at once, and sees to either side
WORD_LENGTHS = (2.6, 3.0, 3.4, 3.8, 4.4, 5.5, 8.0)  # the means that part the styles of spacing
STYLES = 2 * 2 * (len(WORD_LENGTHS) + 1)
# Characters that the network need not tell apart: each stand-in, and the ranges that it serves.
_ALIKE = {
    "0": ["09"],
    "a": ["az", "\u00c0\u052f"],
    "A": ["AZ"],
    "ㅋ": ["\u1100\u11ff"],
    "Ⅰ": ["Ⅰⅿ"],
    "①": ["①⓿"],
    "·": ["ㆍㆍ"],
    "♥": ["\u2600\u27bf", "\U0001f000\U0001ffff"],
    "漢": ["\u3040\u30ff", "\u3400\u9fff", "\uf900\ufaff"],
    " ": ["\x00\x20", "\x7f\xa0", "\u2000\u200f", "\u202f\u202f", "\u3000\u3000", "\ufeff\ufeff"],
    "\n": ["\n\r", "\u2028\u2029"],
}


def probabilities(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """What `encode` says of each character, and its probabilities (characters, 3 classes)."""
    inputs, offsets, has_space = encode(texts)
    slices = []
    for start in range(0, len(offsets), SLICE):
        first, last = max(0, start - REACH), start + SLICE + REACH
        outputs = _network().run({name: array[None, first:last] for name, array in inputs.items()})
        slices.append(outputs["probabilities"][0, start - first :][:SLICE])
    return offsets, has_space, np.concatenate(slices)


def encode(texts: Sequence[str]) -> tuple[Arrays, np.ndarray, np.ndarray]:
    """For each character but spaces, of the texts joined by `GAP`: the
    network's inputs, the offset after it, and whether a space follows it.
    """
    joined = GAP.join(texts) + GAP
    codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
    codes = _stand_ins().take(codes, mode="clip")
    is_break = codes == ord("\n")
    positions = np.flatnonzero((codes != ord(" ")) & ~is_break)
    characters = codes[positions].astype(np.int64)

    following = np.append(positions[1:], positions[-1])
    breaks = is_break.cumsum()
    spacing = np.where(breaks[following] > breaks[positions], 2, following > positions + 1)
    is_syllable = (characters >= ord("가")) & (characters <= ord("힣"))
    final_consonant = np.where(is_syllable, (characters - ord("가")) % 28, 28)
    previous = np.append(ord(GAP[0]), characters[:-1])
    keys = (
        characters,
        previous * 1_000_003 + characters * 7919,
        1000 + final_consonant * 3 + spacing,
    )
    styles = np.array([_style(text) for text in texts], np.int32)
    inputs = {
        "features": (np.stack(keys, axis=1) % TABLE_ROWS).astype(np.int32),
        "style": styles.repeat([len(text) + len(GAP) for text in texts])[positions, None],
        "in_text": (characters != ord(GAP[0])).astype(np.float32)[:, None],
    }
    return inputs, positions + 1, spacing > 0


def _style(text: str) -> int:
    """How its writer types, which a few syllables do not show: with stops and spaces, or not."""
    words = text.split() or [""]
    has_stop, is_long = words[-1].endswith("."), len(words) > 6
    return 4 * bisect(WORD_LENGTHS, len("".join(words)) / len(words)) + 2 * has_stop + is_long


@cache
def _stand_ins() -> np.ndarray:
    table = np.arange(0x20000, dtype=np.int32)
    for stand_in, ranges in _ALIKE.items():
        for ends in ranges:
            table[ord(ends[0]) : ord(ends[1]) + 1] = ord(stand_in)
    return table


@cache
def _network() -> Network:
    _, files = saving.load(FOLDER, "korean_parser")
    return Network("korean_parser", files=files)
