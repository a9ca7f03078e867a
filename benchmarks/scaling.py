"""Whether ten times the input costs about ten times the time, for awkward shapes of input.

python benchmarks/scaling.py
"""

import time
from collections.abc import Callable

from harness import markdown

import khasi_chunker
import korean_parser
from korean_parser.formats import stream_treebank
from parsing_core.files.text import GivenText


def milliseconds(use: Callable[[int], object], size: int) -> float:
    started = time.process_time()
    use(size)
    return 1000 * (time.process_time() - started)


def main() -> None:
    parser, chunker = korean_parser.load(), khasi_chunker.load()
    words = [word.form for s in korean_parser.read_treebank("ud-korean-kaist:dev") for word in s]

    def nested(depth: int) -> object:
        tree = "; 비\n" + "(S " * depth + "(NP 비/NNG)" + ")" * depth
        return list(stream_treebank(GivenText("tree", text=tree)))

    shapes: dict[str, tuple[Callable[[int], object], int]] = {
        "Korean: words in one given sentence": (lambda n: parser.parse_tokens(words[:n]), 100),
        "Khasi: words in one given sentence": (lambda n: chunker.chunk_tokens(["ka"] * n), 100),
        "Depth of brackets": (nested, 200),
    }
    texts = {"one endless word": "가", "stops": ".", "open quotes": '"가 ', "blank lines": " \n"}
    for language, analyse in (("Korean", parser.parse), ("Khasi", chunker.chunk)):
        for name, unit in texts.items():
            shapes[f"{language}: {name}"] = (lambda n, f=analyse, unit=unit: f(unit * n), 10_000)

    table = {}
    for name, (use, size) in shapes.items():
        small, large = (min(milliseconds(use, n) for _ in range(3)) for n in (size, 10 * size))
        table[name] = {"size": f"{size:,}", "ms": small, "ms, at ten times": large}
    print(markdown(table))


if __name__ == "__main__":
    main()
