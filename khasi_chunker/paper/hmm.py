"""A trigram hidden Markov model after Brants' TnT, and the paper's two uses of it."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any

from khasi_chunker.bio import repaired
from khasi_chunker.features import Folding, fold, shape
from khasi_chunker.paper.transformation import restore, transform
from khasi_chunker.sentence import Sentence
from parsing_core import InputError

EDGE = ""  # the state before and after a sentence
BEAM = math.log(1000)  # paths this much less likely than the best are dropped
RARE = 10  # symbols seen at most this often stand in for unseen ones
LONGEST_AFFIX = 4
REMEMBERED_SCORES = 1 << 16


class Hmm:
    """P(states, symbols) = the product of P(state | two states before) · P(symbol | state)."""

    def __init__(self) -> None:
        self.trigrams: Counter[tuple[str, ...]] = Counter()
        self.emissions: dict[str, Counter[str]] = defaultdict(Counter)

    def count(self, symbols: Sequence[str], states: Sequence[str]) -> None:
        """Add a training sentence. Do all counting before any decoding."""
        padded = [EDGE, EDGE, *states, EDGE]
        self.trigrams.update(zip(padded, padded[1:], padded[2:], strict=False))
        for symbol, state in zip(symbols, states, strict=True):
            self.emissions[symbol][state] += 1

    def decode(self, symbols: Sequence[str]) -> list[str]:
        """Viterbi's algorithm over pairs of states. A path is (score, last state, path before)."""
        paths: dict[tuple[str, str], tuple[float, str, Any]] = {(EDGE, EDGE): (0.0, EDGE, None)}
        # Each score is worked out once: a text has few distinct symbols, and fewer trigrams.
        emission_scores, transition_score = self._remembered
        for candidates in [*map(emission_scores, symbols), {EDGE: 0.0}]:
            floor = max(path[0] for path in paths.values()) - BEAM
            alive, paths = [item for item in paths.items() if item[1][0] >= floor], {}
            for (first, second), path in alive:
                for state, emission in candidates.items():
                    score = path[0] + transition_score(first, second, state) + emission
                    if (second, state) not in paths or score > paths[second, state][0]:
                        paths[second, state] = (score, state, path)
        states, path = [], max(paths.values(), key=lambda path: path[0])
        while (path := path[2])[2]:
            states.append(path[1])
        return states[::-1]

    def transition_score(self, *trigram: str) -> float:
        """log P(third | first, second), interpolated with the bigram and the unigram."""
        seen, contexts = self._ngrams
        probability = 0.0
        for weight, ngram in zip(self._weights, (trigram, trigram[1:], trigram[2:]), strict=True):
            if ngram in seen:
                probability += weight * seen[ngram] / contexts[ngram[:-1]]
        return math.log(probability)

    def emission_scores(self, symbol: str) -> dict[str, float]:
        """log P(symbol | state) for each state that can emit it, up to a constant."""
        counts = self.emissions.get(symbol) or self._guess(symbol)
        return {state: math.log(n / self._ngrams[0][(state,)]) for state, n in counts.items()}

    def _guess(self, symbol: str) -> dict[str, float]:
        """P(state | an unseen symbol), from rare ones that begin alike and that end alike."""
        by_prefix, by_suffix = (self._refine(keys) for keys in _affixes(symbol))
        prior = self._refine([("any",)])
        guess = {state: by_prefix[state] * by_suffix[state] / prior[state] for state in prior}
        floor = max(guess.values()) / 1000
        return {state: p for state, p in guess.items() if p > floor}

    def _refine(self, keys: list[tuple[str, ...]]) -> dict[str, float]:
        estimate = dict.fromkeys(self._rare[("any",)], 0.0)
        for counts in (self._rare[key] for key in keys if key in self._rare):
            total = counts.total() + 5  # each longer affix corrects the estimate so far
            estimate = {state: (counts[state] + 5 * p) / total for state, p in estimate.items()}
        return estimate

    @cached_property
    def _remembered(self) -> tuple[Callable[[str], dict[str, float]], Callable[..., float]]:
        remember = lru_cache(REMEMBERED_SCORES)
        return remember(self.emission_scores), remember(self.transition_score)

    def __getstate__(self) -> dict[str, Any]:
        return {"trigrams": self.trigrams, "emissions": self.emissions}

    @cached_property
    def _rare(self) -> dict[tuple[str, ...], Counter[str]]:
        rare: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        limit = max(RARE, min(counts.total() for counts in self.emissions.values()))
        for symbol, counts in self.emissions.items():
            if counts.total() <= limit:
                for key in dict.fromkeys(key for keys in _affixes(symbol) for key in keys):
                    rare[key].update(counts)
        return dict(rare)

    @cached_property
    def _ngrams(self) -> tuple[Counter[tuple[str, ...]], Counter[tuple[str, ...]]]:
        """How often each 1-, 2- and 3-gram of states occurs, and each as a context."""
        seen, contexts = Counter[tuple[str, ...]](), Counter[tuple[str, ...]]()
        for trigram, count in self.trigrams.items():
            for ngram in (trigram, trigram[1:], trigram[2:]):
                seen[ngram] += count
                contexts[ngram[:-1]] += count
        return seen, contexts

    @cached_property
    def _weights(self) -> list[float]:
        """Deleted interpolation: each trigram votes for the order that would predict it best."""
        seen, contexts = self._ngrams
        votes = [1, 1, 1]
        for trigram, count in self.trigrams.items():
            ngrams = (trigram, trigram[1:], trigram[2:])
            left_out = [(seen[n] - 1) / max(contexts[n[:-1]] - 1, 1) for n in ngrams]
            votes[left_out.index(max(left_out))] += count
        return [vote / sum(votes) for vote in votes]

    def to_dict(self) -> dict[str, Any]:
        return {"trigrams": list(self.trigrams.items()), "emissions": self.emissions}

    def add(self, saved: dict[str, Any]) -> None:
        """Add the counts of `to_dict`."""
        self.trigrams.update({tuple(trigram): count for trigram, count in saved["trigrams"]})
        for symbol, counts in saved["emissions"].items():
            self.emissions[symbol].update(counts)


def _affixes(symbol: str) -> tuple[list[tuple[str, ...]], list[tuple[str, ...]]]:
    """Ever narrower classes of a symbol, by prefix (as Khasi needs) and by suffix."""
    kind, _, word = symbol.partition(" ")
    lengths = range(1, LONGEST_AFFIX + 1)
    return (
        [("any",), *(("prefix", word[:n]) for n in lengths)],
        [("any",), ("shape", kind), *(("suffix", kind, word[-n:]) for n in lengths)],
    )


class HmmTagger:
    """The POS tagger of the cascade in Tables 4 and 5: states are tags, and symbols are words."""

    def __init__(
        self, sentences: Iterable[Sentence] = (), use_capitals: bool = True, folding: Folding = ()
    ) -> None:
        self.hmm, self.use_capitals, self.folding = Hmm(), use_capitals, folding
        self.learn(sentences)

    def learn(self, sentences: Iterable[Sentence]) -> None:
        for sentence in sentences:
            if sentence.pos:
                symbols = [
                    _symbol(form, self.folding, self.use_capitals) for form in sentence.forms
                ]
                self.hmm.count(symbols, sentence.pos)

    def tag(self, forms: Sequence[str]) -> list[str]:
        known, symbols = self.hmm.emissions, []
        if not known:
            raise InputError("this HMM tagger has seen no POS tags; give it sentences with some")
        for form in forms:
            typed, plain = (
                _symbol(form, self.folding, self.use_capitals),
                _symbol(form, self.folding, False),
            )
            # A known word that is capitalised for the first time is still that word.
            symbols.append(plain if typed not in known and plain in known else typed)
        return self.hmm.decode(symbols)


@lru_cache(REMEMBERED_SCORES)
def _symbol(form: str, folding: Folding, use_capitals: bool) -> str:
    word = fold(form, folding)
    return f"{shape(form, word, use_capitals)} {word}"


class HmmChunker:
    """The specialised HMM of Tables 1 and 2: states are `POS.CHUNK`, and symbols are POS tags."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self.hmm = Hmm()
        for sentence in sentences:
            if sentence.pos and sentence.tags:
                self.hmm.count(sentence.pos, transform(sentence.pos, sentence.tags))
        if not self.hmm.emissions:
            raise InputError("the HMM chunker needs sentences with both POS and chunk tags")

    def chunk_sentences(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Fill in the chunk tags of sentences that have POS tags."""
        for sentence in sentences:
            if sentence.pos is None:
                raise InputError("the HMM chunker reads POS tags; run `HmmTagger` first")
            sentence.tags = repaired(restore(self.hmm.decode(sentence.pos))[1])
            yield sentence
