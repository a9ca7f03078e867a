"""One parser in one process: `korean_systems.py SYSTEM MODEL TASK [FILE ...]`.

Every system turns lines of raw text, or lists of tokens, into CoNLL-U. Imports are local, as the
peers live in another environment and each system must pay only for its own.
"""

import json
import statistics
import sys
import time
from pathlib import Path


class Ours:
    def __init__(self, model: str) -> None:
        import korean_parser

        self.parser = korean_parser.load(model)

    def from_text(self, lines: list[str]) -> str:
        return "".join(s.to_conllu() for text in self.parser.parse_many(lines) for s in text)

    def from_tokens(self, tokens: list[str]) -> str:
        return self.parser.parse_tokens(tokens).to_conllu()


class Spacy:
    """The efficiency pipeline, with tagger and parser."""

    def __init__(self, model: str) -> None:
        import spacy
        from thinc.api import NumpyOps, set_current_ops

        set_current_ops(NumpyOps(use_blis=False))  # its default halves its speed on recent AMDs
        self.nlp = spacy.load(Path(model, "model-best"))

    def from_text(self, lines: list[str]) -> str:
        return "".join(map(self._conllu, self.nlp.pipe(lines, batch_size=256)))

    def from_tokens(self, tokens: list[str]) -> str:
        from spacy.tokens import Doc

        starts = [True] + [False] * (len(tokens) - 1)
        return self._conllu(self.nlp(Doc(self.nlp.vocab, tokens, sent_starts=starts)))

    @staticmethod
    def _conllu(doc) -> str:
        rows = (
            f"{t.i + 1}\t{t.text}\t_\t_\t{t.tag_}\t_\t"
            f"{0 if t.head.i == t.i else t.head.i + 1}\t{t.dep_.lower()}\t_\t_\n"
            for t in doc
        )
        return "".join(rows) + "\n"

    @staticmethod
    def train(model: str, train: str, dev: str) -> None:
        from spacy.cli import convert
        from spacy.cli.init_config import init_config
        from spacy.cli.train import train as run_training

        folder = Path(model)
        folder.mkdir(parents=True, exist_ok=True)
        config = init_config(lang="xx", pipeline=["tagger", "parser"], optimize="efficiency")
        config["training"]["score_weights"].update(tag_acc=0.0, dep_uas=0.0, dep_las=1.0)
        config["training"]["max_steps"] = 5000  # dev LAS is flat from about step 2,000
        for name, file in (("train", Path(train)), ("dev", Path(dev))):
            convert(file, folder, file_type="spacy", converter="conllu")
            config["paths"][name] = str(folder / f"{file.stem}.spacy")
            config["corpora"][name]["gold_preproc"] = True
        config.to_disk(folder / "config.cfg")
        run_training(folder / "config.cfg", folder)


class Udpipe:
    def __init__(self, model: str) -> None:
        from ufal.udpipe import Model, Pipeline

        self.model = Model.load(model)
        self.pipelines = {
            layout: Pipeline(self.model, layout, Pipeline.DEFAULT, Pipeline.DEFAULT, "conllu")
            for layout in ("tokenize", "horizontal")
        }

    def from_text(self, lines: list[str]) -> str:
        return self.pipelines["tokenize"].process("\n\n".join(lines))

    def from_tokens(self, tokens: list[str]) -> str:
        return self.pipelines["horizontal"].process(" ".join(tokens))

    @staticmethod
    def train(model: str, train: str, dev: str) -> None:
        from ufal import udpipe

        def read(path: str) -> udpipe.Sentences:
            reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
            reader.setText(Path(path).read_text("utf-8"))
            while reader.nextSentence(sentence := udpipe.Sentence()):
                sentences.append(sentence)
            return sentences

        options = ("epochs=10", "iterations=10", "iterations=10;embedding_xpostag=20")
        trained = udpipe.Trainer.train("morphodita_parsito", read(train), read(dev), *options)
        Path(model).write_bytes(trained)


def time_system(system: Ours | Spacy | Udpipe, lines: list[str]) -> dict[str, float]:
    """No line is seen twice: the first 200 are timed one at a time, and the rest together."""
    latencies = []
    for line in lines[:200]:
        started = time.perf_counter()
        system.from_text([line])
        latencies.append(time.perf_counter() - started)
    started = time.perf_counter()
    system.from_text(lines[200:])
    seconds = time.perf_counter() - started
    return {
        "Words/s": sum(len(line.split()) for line in lines[200:]) / seconds,
        "One sentence, ms": 1000 * statistics.median(latencies),
        "Peak memory, MB": peak_megabytes(),
    }


def peak_megabytes() -> float:
    # Not getrusage, whose figure starts from that of the process that launched this one.
    line = next(x for x in Path("/proc/self/status").read_text().splitlines() if "VmHWM" in x)
    return int(line.split()[1]) * 1024 / 1e6


def main(name: str, model: str, task: str, *files: str) -> None:
    kind = {"ours": Ours, "spacy": Spacy, "udpipe": Udpipe}[name]
    if task == "train":
        kind.train(model, *files)
    elif task == "start":
        print(kind(model).from_text(["비가 온다."]))
    elif task == "stream":
        from korean_parser.cli import main as command

        status = command(
            ["parse", *files, "--model", model, "--format", "conllu", "--output", "/dev/null"]
        )
        print(json.dumps({"Peak memory, MB": peak_megabytes()}))
        sys.exit(status)
    else:
        system, lines = kind(model), Path(files[0]).read_text("utf-8").splitlines()
        if task == "tokens":
            print("".join(system.from_tokens(line.split()) for line in lines))
        else:
            print(json.dumps(time_system(system, lines)))


if __name__ == "__main__":
    main(*sys.argv[1:])
