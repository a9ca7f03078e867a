"""What learning twenty corrected sentences does to a shipped model's test score.

python benchmarks/corrections.py

Three runs of dev sentences stand in for a user's corrections.
"""

from harness import markdown

import khasi_chunker
import korean_parser

CORRECTED = 20
MODELS = {
    "ud": (korean_parser, korean_parser.read_treebank, "ud-korean-gsd", "ud-korean-kaist", "las"),
    "khasi": (khasi_chunker, khasi_chunker.read_corpus, "khasi-news", "khasi", "f1"),
}


def main() -> None:
    table = {}
    for name, (package, read, corpus, other, measure) in MODELS.items():
        base, dev, test = package.load(name), read(f"{corpus}:dev"), read(f"{corpus}:test")
        for start in (40, 140, 240):
            corrections = dev[start : start + CORRECTED]
            others = dev[:start] + dev[start + CORRECTED :]
            parts = {"corrections": corrections, "other dev": others, "test": test}
            parts["other corpus"] = read(f"{other}:dev")
            tuned = package.train(corrections, start_from=base, progress=False)
            table[f"`{name}`, from dev sentence {start + 1}"] = {
                f"{part}, {when}": getattr(package.evaluate(sentences, model), measure)
                for part, sentences in parts.items()
                for when, model in (("before", base), ("after", tuned))
            }
    print(markdown(table))


def another_convention() -> None:
    kaist = korean_parser.read_splits("ud-korean-kaist")
    tuned = korean_parser.train(kaist.sample(200, 0).train, start_from="ud", progress=False)
    before, after = (korean_parser.evaluate(kaist.test, model).las for model in ("ud", tuned))
    print(f"200 sentences of Kaist take `ud` from {before:.1f} to {after:.1f} LAS on its test set.")


if __name__ == "__main__":
    main()
    another_convention()
