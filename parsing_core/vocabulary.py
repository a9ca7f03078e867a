"""Strings to integers and back."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, repeat

import numpy as np

PADDING, UNKNOWN = 0, 1
IGNORED = -1  # a target that counts in no loss


class Vocabulary:
    """Ids for a network's inputs. 0 is padding and 1 is any unknown string."""

    first_id = 2
    unknown_id = UNKNOWN

    def __init__(self, items: Iterable[str] = ()) -> None:
        self.items = list(items)
        self._ids = {item: index for index, item in enumerate(self.items, self.first_id)}

    def __len__(self) -> int:
        return self.first_id + len(self.items)

    def __contains__(self, item: str) -> bool:
        return item in self._ids

    def ids(self, items: Iterable[str]) -> np.ndarray:
        return np.fromiter(map(self._ids.get, items, repeat(self.unknown_id)), np.int32)

    def padded_ids(self, rows: Sequence[Sequence[str]]) -> np.ndarray:
        """A row of ids for each row of strings, padded on the right."""
        lengths = np.array([len(row) for row in rows])
        real = np.arange(max(lengths.max(), 1)) < lengths[:, None]
        ids = np.full(real.shape, PADDING, np.int32)
        ids[real] = self.ids(chain.from_iterable(rows))
        return ids

    def grow(self, counts: Counter[str], min_count: int = 1, most: int | None = None) -> None:
        """Add up to `most` new strings, commonest first. Existing ids stay as they are."""
        new = [item for item, n in counts.most_common() if n >= min_count and item not in self]
        for item in new[:most]:
            self._ids[item] = len(self)
            self.items.append(item)


class Labels(Vocabulary):
    """Ids for a network's outputs. Padding has none, so it can never be predicted."""

    first_id = 0
    unknown_id = IGNORED

    def names(self, ids: np.ndarray) -> list:
        """Strings, nested as `ids` is."""
        return np.array(self.items, dtype=object)[ids].tolist()


def count_affixes(forms: Iterable[str], affixes: Callable[[str], Iterable[str]]) -> Counter[str]:
    """For each affix, the number of words that have it."""
    counts: Counter[str] = Counter()
    for form, count in Counter(forms).items():
        for affix in dict.fromkeys(affixes(form)):
            counts[affix] += count
    return counts
