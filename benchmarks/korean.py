"""Our `ud` model beside spaCy and UDPipe 1: accuracy, speed, start-up and memory, in one run."""

import random
import statistics
import sys
from pathlib import Path

from harness import HERE, ROUNDS, arguments, bar_charts, markdown, measure, processor, run

from korean_parser import read_treebank, score
from parsing_core.corpora import fetch

SYSTEMS = HERE / "korean_systems.py"


def accuracy(command: list[object], work: Path) -> dict[str, float]:
    gold = read_treebank("ud-korean-gsd:test")
    tokens, output = work / "tokens.txt", work / "parsed.conllu"
    tokens.write_text("".join(" ".join(w.form for w in s) + "\n" for s in gold), "utf-8")
    output.write_text(run([*command, "tokens", tokens])[0], "utf-8")
    parsed = read_treebank(output)
    # The peers train on GSD's train file as it is, and that repeats some test sentences.
    seen = {sentence.text for sentence in read_treebank("ud-korean-gsd")}
    unseen = [(g, p) for g, p in zip(gold, parsed, strict=True) if g.text not in seen]
    scores = score(gold, parsed)
    return {
        "UAS": scores.uas,
        "LAS": scores.las,
        "LAS, unrepeated": score(*zip(*unseen, strict=True)).las,
    }


def main() -> None:
    args = arguments(__doc__).parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    commands = {"ours (ud)": [sys.executable, SYSTEMS, "ours", "ud"]}
    for title, name in (("spaCy", "spacy"), ("UDPipe 1", "udpipe")):
        commands[title] = [args.peers, SYSTEMS, name, args.work / name]
        if not (args.work / name).exists():
            run([*commands[title], "train", *(fetch("ud-korean-gsd", p) for p in ("train", "dev"))])

    # News, reviews and literature that no system has trained or been tuned on.
    lines = [s.text for s in read_treebank("klue-dp:test") + read_treebank("ud-korean-kaist:test")]
    random.Random(0).shuffle(lines)
    text = args.work / "text.txt"
    text.write_text("\n".join(lines), "utf-8")
    rounds = [
        {
            title: {
                **measure([*command, "time", text]),
                "Start to first parse, s": run([*command, "start"])[1],
            }
            for title, command in commands.items()
        }
        for _ in range(ROUNDS)
    ]
    table = {
        title: accuracy(command, args.work)
        | {
            column: statistics.median(r[title][column] for r in rounds)
            for column in rounds[0][title]
        }
        for title, command in commands.items()
    }
    report = f"{markdown(table)}\nOne core of: {processor()}. Medians of {ROUNDS} rounds.\n"
    (args.work / "korean.md").write_text(report, "utf-8")
    columns = ["LAS", "Words/s", "One sentence, ms", "Start to first parse, s"]
    bar_charts(table, columns, args.work / "korean.png")
    print(report)


if __name__ == "__main__":
    main()
