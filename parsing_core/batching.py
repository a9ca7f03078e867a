"""Group sentences of similar length, and pad them on the right."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice, tee

import numpy as np

Arrays = dict[str, np.ndarray]
Example = tuple[Arrays, Arrays]  # the inputs and targets of a sentence, or of a batch


def by_length(lengths: Sequence[int], max_words: int, padded: bool = True) -> list[list[int]]:
    """Batches of indices, each within `max_words` once padded. Unpadded ones have one length."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        length = lengths[index]
        fits = batches and (len(batches[-1]) + 1) * length <= max_words
        if fits and (padded or lengths[batches[-1][0]] == length):
            batches[-1].append(index)
        else:
            batches.append([index])
    return batches


def pad(rows: Sequence[np.ndarray], value: int = 0, length: int = 0) -> np.ndarray:
    """Stack arrays, filling every axis on the right. The first axis gets at least `length`."""
    shape = np.max([row.shape for row in rows], axis=0)
    result = np.full((len(rows), max(shape[0], length), *shape[1:]), value, rows[0].dtype)
    for target, row in zip(result, rows, strict=True):
        target[tuple(map(slice, row.shape))] = row
    return result


def collate(examples: Sequence[Arrays], value: int = 0) -> Arrays:
    return {name: pad([example[name] for example in examples], value) for name in examples[0]}


def windows[T](items: Iterable[T], size: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """Cut a stream into lists of about `limit` in all, so that memory stays bounded."""
    window, total = [], 0
    for item in items:
        window.append(item)
        total += size(item) + 1
        if total >= limit:
            yield window
            window, total = [], 0
    if window:
        yield window


def with_keys[T, R, K](
    process: Callable[[Iterator[T]], Iterable[R]], pairs: Iterable[tuple[K, T]]
) -> Iterator[tuple[K, R]]:
    """Pass a stream's items through a process that reads ahead, and give each result its key."""
    ahead, behind = tee(pairs)
    for result, (key, _) in zip(process(item for _, item in ahead), behind, strict=True):
        yield key, result


def in_groups[T, R](
    process: Callable[[Iterator[T]], Iterator[R]], groups: Iterable[list[T]]
) -> Iterator[list[R]]:
    """Process the items of many groups together, and give each group its own results."""
    ahead, behind = tee(groups)
    results = process(chain.from_iterable(ahead))
    return (list(islice(results, len(group))) for group in behind)


def in_threads[T, R](function: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[R]:
    """As `map`, with several items in hand at once. `Executor.map` would read all of them."""
    if threads <= 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        started: deque[Future[R]] = deque()
        for item in items:
            started.append(pool.submit(function, item))
            if len(started) > threads:
                yield started.popleft().result()
        yield from (future.result() for future in started)


class WordRows:
    """Arrays with a row for each word of some sentences, which can be cut into batches."""

    def __init__(self, arrays: Arrays, lengths: Sequence[int]) -> None:
        self.arrays = arrays
        self.lengths = np.array(lengths)
        self.starts = np.cumsum(self.lengths) - self.lengths

    def batch(
        self, indices: Sequence[int] | np.ndarray, padding: int = 0, length: int = 0
    ) -> Arrays:
        """Arrays (sentences, words, ...) padded on the right, and the `mask` of real words.

        With a `length`, their shapes do not depend on which sentences they hold.
        """
        lengths = self.lengths[indices, None]
        positions = np.arange(length or lengths.max())
        mask = positions < lengths
        rows = np.where(mask, self.starts[indices, None] + positions, 0)
        batch = {name: array[rows] for name, array in self.arrays.items()}
        if not length:
            batch = {name: _without_spare_columns(array) for name, array in batch.items()}
        if not mask.all():
            for array in batch.values():
                array[~mask] = padding
        return {**batch, "mask": mask}


def _without_spare_columns(array: np.ndarray) -> np.ndarray:
    """Syllables were padded to the longest word of all, and a batch's longest is much shorter."""
    if array.ndim < 3 or array.dtype.kind != "i" or array[..., -1].any():
        return array
    longest = np.count_nonzero(array.any(axis=(0, 1)))
    return np.ascontiguousarray(array[..., : max(longest, 1)])


def once_per_form(forms: Iterable[str], encode: Callable[[list[str]], Arrays]) -> Arrays:
    """A row for each form, though each distinct one is encoded only once."""
    distinct: dict[str, int] = {}
    rows = np.array([distinct.setdefault(form, len(distinct)) for form in forms])
    return {name: array[rows] for name, array in encode(list(distinct)).items()}


def softmax(logits: np.ndarray) -> np.ndarray:
    """Probabilities along the last axis of a batch's scores."""
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)
