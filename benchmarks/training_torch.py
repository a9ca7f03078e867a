"""The paper's parser in plain PyTorch, as the peer for training. training.py runs it.

It gets our batches and sizes, and prints the seconds that the steps of its last epoch took.
"""

import json
import sys
import time

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

HEADS = 4


class Parser(nn.Module):
    def __init__(self, sizes, labels, settings):
        super().__init__()
        width, units = settings["embedding_width"], settings["encoder_units"]
        state, arc, label = (settings[f"{name}_units"] for name in ("decoder", "arc", "label"))
        self.tables = nn.ModuleDict({name: nn.Embedding(n, width) for name, n in sizes.items()})
        self.cnn = nn.Conv1d(width, 2 * width, 3, padding=1)
        self.integrate = nn.Linear((len(sizes) + 1) * width, 2 * units)
        depth, dropout = settings["encoder_depth"], settings["dropout"]
        self.encoder = nn.LSTM(2 * units, units, depth, True, True, dropout, bidirectional=True)
        self.root = nn.Parameter(torch.zeros(2 * units))
        self.decoder = nn.LSTM(2 * units, state, batch_first=True)
        self.query, self.key = nn.Linear(state, arc), nn.Linear(2 * units, arc)
        self.join_heads = nn.Linear(arc, arc)
        self.source, self.target = nn.Linear(state, label), nn.Linear(2 * units, label)
        self.classify = nn.Linear(3 * label, labels)
        self.drop = nn.Dropout(dropout)

    def encode(self, batch):
        ids = batch["syllables"].flatten(0, 1)
        real = (ids > 0).unsqueeze(1)
        windows = self.cnn(self.tables["syllables"](ids).transpose(1, 2) * real).relu() * real
        parts = [windows.amax(2).unflatten(0, batch["mask"].shape)]
        parts += [table(batch[name]) for name, table in self.tables.items() if name != "syllables"]
        words = self.drop(self.integrate(self.drop(torch.cat(parts, -1))))
        packed = pack_padded_sequence(words, batch["mask"].sum(1), True, enforce_sorted=False)
        words, _ = pad_packed_sequence(self.encoder(packed)[0], batch_first=True)
        return torch.cat([self.root.expand(len(words), 1, -1), self.drop(words)], 1)

    def forward(self, batch):
        words = self.encode(batch)
        rows, context = torch.arange(len(words))[:, None], batch["context"]
        around = words[rows[..., None], context] * (context >= 0).unsqueeze(-1)
        steps = self.drop(self.decoder(around.sum(2))[0])

        queries, keys = functional.elu(self.query(steps)), functional.elu(self.key(words))
        q, k = (x.unflatten(-1, (HEADS, -1)).transpose(1, 2) for x in (queries, keys))
        attended = functional.scaled_dot_product_attention(q, k, k, batch["allowed"].unsqueeze(1))
        refined = queries + self.join_heads(attended.transpose(1, 2).flatten(2))
        pointer = refined @ keys.transpose(1, 2) * keys.shape[-1] ** -0.5

        source = functional.leaky_relu(self.source(steps), 0.2)
        target = functional.leaky_relu(self.target(words[rows, batch["pointed"]]), 0.2)
        labels = self.classify(self.drop(torch.cat([source, target, source * target], -1)))
        return pointer.masked_fill(~batch["allowed"], -1e4), labels


def loss(logits, targets):
    return functional.cross_entropy(logits.flatten(0, 1), targets.flatten(), ignore_index=-1)


def main(folder):
    torch.set_num_threads(1)
    with open(f"{folder}/network.json") as file:
        facts = json.load(file)
    batches = []
    for number in range(facts["steps"]):
        with np.load(f"{folder}/{number}.npz") as arrays:
            tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
        batches.append({n: t if t.dtype == torch.bool else t.long() for n, t in tensors.items()})

    model = Parser(facts["sizes"], facts["labels"], facts["settings"])
    matrices, others = [], []
    for name, weight in model.named_parameters():
        (matrices if weight.ndim == 2 and "tables" not in name else others).append(weight)
    optimizers = [torch.optim.Muon(matrices, ns_steps=3), torch.optim.AdamW(others)]
    for _ in range(facts["epochs"]):
        started = time.perf_counter()
        for batch in batches:
            pointer, labels = model(batch)
            model.zero_grad()
            (2 * loss(pointer, batch["pointer"]) + loss(labels, batch["labels"])).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 5.0)
            for optimizer in optimizers:
                optimizer.step()
    print(json.dumps({"seconds": time.perf_counter() - started}))


if __name__ == "__main__":
    main(sys.argv[1])
