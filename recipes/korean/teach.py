"""Train the teacher on all three treebanks at once."""

import random
import time
from collections import Counter
from functools import cache
from pathlib import Path

import torch
from sources import SEED, treebanks
from teacher import FIELDS, Encoder, Example, Teacher

from korean_parser import Sentence, score
from parsing_core.batching import by_length
from parsing_core.files.writing import whole_file

CHECKPOINT = "teacher.pt"
EPOCHS = 6
BATCH_SUBWORDS = 700
SENTENCES_PER_EPOCH = {"ud": 4200, "sejong": 1500, "kaist": 400}
# It doubles the speed where the processor has it, and is very slow elsewhere.
HAS_BFLOAT16 = torch.cpu.get_capabilities().get("avx512_bf16", False)
Treebanks = dict[str, list[Sentence]]


def new_teacher(train: Treebanks) -> Teacher:
    def values(sentences: list[Sentence], field: str) -> list[str]:
        counts = Counter(getattr(word, field) for sentence in sentences for word in sentence)
        return sorted(value for value, n in counts.items() if n >= (3 if field == "xpos" else 1))

    return Teacher({task: {f: values(train[task], f) for f in FIELDS} for task in train})


def batches(examples: list[Example], subwords: int) -> list[list[int]]:
    return by_length([len(example.subwords) for example in examples], subwords)


def mixed_precision() -> torch.autocast:
    return torch.autocast("cpu", enabled=HAS_BFLOAT16)


@torch.no_grad()
def annotate(teacher: Teacher, views: dict[str, list[Example]]) -> None:
    """Parse the same texts in each task's conventions, with one pass of XLM-R."""
    teacher.eval()
    texts = next(iter(views.values()))
    with mixed_precision():
        for batch in batches(texts, 2048):
            subwords = teacher.read([texts[i] for i in batch])
            for task, examples in views.items():
                teacher.annotate(task, subwords, [examples[i] for i in batch])


def attachment_scores(teacher: Teacher, encode: Encoder, task: str, gold: list[Sentence]) -> str:
    parsed = [sentence.without_annotation() for sentence in gold]
    annotate(teacher, {task: [encode([sentence])[0] for sentence in parsed]})
    scores = score(gold, parsed)
    return f"{task} {scores.uas:.2f} / {scores.las_full:.2f}"


def train_teacher(work: Path) -> None:
    """Train, or go on from the checkpoint's last epoch."""
    (train, dev, _), encode, checkpoint = treebanks(), Encoder(), work / CHECKPOINT
    torch.manual_seed(SEED)
    teacher = new_teacher(train)
    pretrained = [p for p in teacher.xlmr.parameters() if p.requires_grad]
    fresh = [p for name, p in teacher.named_parameters() if not name.startswith("xlmr")]
    rates = (6e-5, 1.5e-3)
    optimizer = torch.optim.AdamW(
        [{"params": pretrained}, {"params": fresh}], betas=(0.9, 0.98), fused=True
    )
    done = 0
    if checkpoint.exists():
        state = torch.load(checkpoint)
        teacher.load_state_dict(state["weights"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["epochs"]
    for epoch in range(done, EPOCHS):
        if epoch:
            torch.manual_seed(SEED + epoch)  # so that a resumed run gives the same teacher
        started, rng = time.monotonic(), random.Random(SEED + epoch)
        steps = []
        for task, count in SENTENCES_PER_EPOCH.items():
            repeats = -(-count // len(train[task]))
            chosen = [s for _ in range(repeats) for s in rng.sample(train[task], len(train[task]))]
            examples = [encode([sentence])[0] for sentence in chosen[:count]]
            steps += [(task, [examples[i] for i in b]) for b in batches(examples, BATCH_SUBWORDS)]
        rng.shuffle(steps)
        teacher.train()
        for step, (task, batch) in enumerate(steps):
            progress = (epoch + (step + 1) / len(steps)) / EPOCHS
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(progress / 0.04, (1 - progress) / 0.96)
            with mixed_precision():
                loss = teacher.loss(task, batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(pretrained + fresh, 2.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
        state = {"weights": teacher.state_dict(), "optimizer": optimizer.state_dict()}
        with whole_file(checkpoint) as path:
            torch.save({**state, "epochs": epoch + 1}, path)
        scores = [attachment_scores(teacher, encode, task, gold) for task, gold in dev.items()]
        print(f"epoch {epoch + 1}, {time.monotonic() - started:.0f} s:", *scores, flush=True)


@cache
def trained_teacher(work: Path) -> tuple[Teacher, Encoder]:
    teacher = new_teacher(treebanks()[0])
    teacher.load_state_dict(torch.load(work / CHECKPOINT, mmap=True)["weights"])
    teacher.xlmr.to(torch.bfloat16 if HAS_BFLOAT16 else torch.float32)
    return teacher, Encoder()
