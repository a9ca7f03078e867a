"""The paper's transformation: words are dropped, POS tags go in, and `POS.CHUNK` comes out."""

from collections.abc import Sequence


def transform(pos: Sequence[str], tags: Sequence[str]) -> list[str]:
    """`N_NN` and `B-NP` become `N_NN.B-NP`."""
    return [f"{pos_tag}.{tag}" for pos_tag, tag in zip(pos, tags, strict=True)]


def restore(labels: Sequence[str]) -> tuple[list[str], list[str]]:
    """The inverse. It splits at the last dot, since a POS tag may be a dot itself."""
    parts = [label.rpartition(".") for label in labels]
    return [pos for pos, _, _ in parts], [tag for _, _, tag in parts]
