"""The teacher: XLM-R with Kiwi's tags, and one biaffine parser for each treebank.

It only labels raw text for the shipped models, which never need it to parse. It is written in
PyTorch because XLM-R's weights are published for it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence
from transformers import AutoModel, AutoTokenizer

from korean_parser.sentence import Sentence
from korean_parser.text.taggers import kiwi_morphemes, tags_by_word
from korean_parser.text.tokens import token_spans
from korean_parser.trees import best_trees

PRETRAINED = "FacebookAI/xlm-roberta-large"
LAYERS = 14  # of 24: syntax sits in the middle layers
WIDTH = 512
KIWI_TAGS = (
    "NNG NNP NNB NR NP VV VA VX VCP VCN MM MAG MAJ IC JKS JKC JKG JKO JKB JKV JKQ JX JC EP EF EC "
    "ETN ETM XPN XSN XSV XSA XSM XR SL SH SN SF SP SS SSO SSC SE SO SW"
).split()
KIWI_IDS = {tag: index for index, tag in enumerate(KIWI_TAGS, 1)}
FIRST_PUNCTUATION = KIWI_IDS["SF"]
FIELDS = ("label", "upos", "xpos")
MAX_DISTANCE = 16


@dataclass
class Example:
    """One sentence as tensors."""

    sentence: Sentence
    subwords: Tensor
    words: Tensor  # (words, 6): first and last subword, then four of Kiwi's tags


class Encoder:
    """Turn sentences into examples. Several tokenisations of one text share their subwords."""

    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(PRETRAINED)

    def __call__(self, views: Sequence[Sentence]) -> list[Example]:
        text = views[0].text
        edges = {edge for view in views for word in view.words for edge in (word.start, word.end)}
        cuts = sorted(edges.union(*token_spans(text)))
        spans = [(a, b) for a, b in zip(cuts, cuts[1:], strict=False) if text[a:b].strip()]
        pieces = self.tokenizer([text[a:b] for a, b in spans], add_special_tokens=False).input_ids
        subwords, first, last = [self.tokenizer.bos_token_id], {}, {}
        for (start, end), piece in zip(spans, pieces, strict=True):
            first[start] = len(subwords)
            subwords += piece or [self.tokenizer.unk_token_id]
            last[end] = len(subwords) - 1
        ids = torch.tensor([*subwords, self.tokenizer.eos_token_id])
        morphemes = kiwi_morphemes(text)
        examples = []
        for view in views:
            rows = []
            for word, names in zip(view, tags_by_word(view, morphemes), strict=True):
                tags = [KIWI_IDS.get(name, 0) for name in names]
                inner = [tag for tag in tags if tag < FIRST_PUNCTUATION] or tags
                before_last = inner[-2] if len(inner) > 1 else 0
                rows.append(
                    [first[word.start], last[word.end], inner[0], before_last, inner[-1], tags[-1]]
                )
            examples.append(Example(view, ids, torch.tensor(rows)))
        return examples


class TreebankHead(nn.Module):
    """Heads, labels and tags in one treebank's conventions. A word pointing at itself is root."""

    def __init__(self, values: dict[str, list[str]]) -> None:
        super().__init__()
        self.values = values
        self.ids = {f: {value: i for i, value in enumerate(values[f])} for f in FIELDS}
        self.spaces = nn.Sequential(nn.Linear(2 * WIDTH, 4 * 256), nn.GELU(), nn.Dropout(0.2))
        self.bilinear = nn.Linear(256, 256)
        self.distance = nn.Linear(256, 2 * MAX_DISTANCE + 1)
        self.label = nn.Linear(3 * 256, len(values["label"]))
        self.upos = nn.Linear(2 * WIDTH, len(values["upos"]))
        self.xpos = nn.Linear(2 * WIDTH, len(values["xpos"]))

    def arcs(self, spaces: Tensor, mask: Tensor) -> Tensor:
        child, head, _, _ = spaces.chunk(4, -1)
        position = torch.arange(mask.shape[1])
        offsets = (position - position[:, None]).clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE
        scores = (self.bilinear(child) @ head.mT).float() / 4
        scores += self.distance(child).gather(2, offsets.expand_as(scores))
        return scores.masked_fill(~mask[:, None], -1e4)

    def classes(self, states: Tensor, spaces: Tensor, heads: Tensor) -> dict[str, Tensor]:
        _, _, child, head = spaces.chunk(4, -1)
        head = head.gather(1, heads[..., None].expand_as(head))
        label = self.label(torch.cat([child, head, child * head], -1))
        return {"label": label, "upos": self.upos(states), "xpos": self.xpos(states)}


class Teacher(nn.Module):
    def __init__(self, values: dict[str, dict[str, list[str]]]) -> None:
        super().__init__()
        self.xlmr = AutoModel.from_pretrained(
            PRETRAINED,
            num_hidden_layers=LAYERS,
            add_pooling_layer=False,
            attention_probs_dropout_prob=0.0,
        )
        self.xlmr.embeddings.requires_grad_(False)
        self.kiwi_tags = nn.Embedding(len(KIWI_TAGS) + 1, 32)
        self.project = nn.Linear(2 * self.xlmr.config.hidden_size + 4 * 32, WIDTH)
        self.lstm = nn.LSTM(WIDTH, WIDTH // 2, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(0.2)
        self.heads = nn.ModuleDict({name: TreebankHead(v) for name, v in values.items()})

    def read(self, batch: list[Example]) -> Tensor:
        """XLM-R's vector for each subword."""
        ids = pad_sequence([example.subwords for example in batch], True, padding_value=1)
        return self.xlmr(ids, attention_mask=ids != 1).last_hidden_state

    def word_states(self, subwords: Tensor, batch: list[Example]) -> tuple[Tensor, Tensor]:
        words = pad_sequence([example.words for example in batch], True)
        lengths = torch.tensor([len(example.words) for example in batch])
        edges = subwords[torch.arange(len(batch))[:, None, None], words[..., :2]].flatten(2)
        tags = self.kiwi_tags(words[..., 2:]).flatten(2)
        inputs = self.dropout(self.project(self.dropout(torch.cat([edges, tags], -1)))).float()
        with torch.autocast("cpu", enabled=False):
            packed, _ = self.lstm(pack_padded_sequence(inputs, lengths, True, False))
        context, _ = pad_packed_sequence(packed, True)
        return torch.cat([inputs, self.dropout(context)], -1), words[..., 0] > 0

    def loss(self, task: str, batch: list[Example]) -> Tensor:
        head = self.heads[task]
        states, mask = self.word_states(self.read(batch), batch)
        words = [word for example in batch for word in example.sentence.words]
        heads = torch.zeros_like(mask, dtype=torch.long)
        heads[mask] = torch.tensor([(word.head or word.id) - 1 for word in words])
        spaces = head.spaces(states)
        loss = cross_entropy(head.arcs(spaces, mask)[mask], heads[mask])
        for field, scores in head.classes(states, spaces, heads).items():
            gold = torch.tensor([head.ids[field].get(getattr(w, field), -100) for w in words])
            weight = 1.0 if field == "label" else 0.3
            loss += weight * cross_entropy(scores[mask].float(), gold, reduction="sum") / len(gold)
        return loss

    def annotate(self, task: str, subwords: Tensor, batch: list[Example]) -> None:
        """Write heads, labels and tags into the batch's sentences."""
        head = self.heads[task]
        states, mask = self.word_states(subwords, batch)
        spaces = head.spaces(states)
        arcs = head.arcs(spaces, mask).log_softmax(-1).numpy()
        heads = torch.zeros_like(mask, dtype=torch.long)
        for row, example in enumerate(batch):
            n = len(example.words)
            tree = best_trees(arcs[row : row + 1, :n, :n], head_final=task == "sejong")
            heads[row, :n] = torch.from_numpy(tree[0])
        words = [word for example in batch for word in example.sentence.words]
        for word, position in zip(words, heads[mask].tolist(), strict=True):
            word.head = 0 if position + 1 == word.id else position + 1
        classes = {f: s[mask].float() for f, s in head.classes(states, spaces, heads).items()}
        if "root" in head.ids["label"]:  # in UD, the root has that label, and no other word has
            is_root = torch.tensor([word.head == 0 for word in words])
            classes["label"][:, head.ids["label"]["root"]] = torch.where(is_root, 1e4, -1e4)
        for field, scores in classes.items():
            for word, index in zip(words, scores.argmax(-1).tolist(), strict=True):
                setattr(word, field, head.values[field][index])
