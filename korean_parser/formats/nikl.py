"""The dependency JSON of NIKL's corpora (모두의 말뭉치)."""

import json
from collections.abc import Iterator
from typing import Any

from korean_parser.sentence import Sentence
from korean_parser.word import Word
from parsing_core import InputError
from parsing_core.checks import checked_tokens
from parsing_core.files.text import TextFile

_LAYOUT = "NIKL JSON has document[].sentence[].DP[], with word_id, word_form, head and label"


def read_nikl(file: TextFile, text: str) -> Iterator[Sentence]:
    try:
        corpus = json.loads(text)
        entries = [entry for document in corpus["document"] for entry in document["sentence"]]
    except json.JSONDecodeError as error:
        raise file.error(error.lineno, f"this is not valid JSON ({error.msg}); {_LAYOUT}") from None
    except (KeyError, TypeError, ValueError, RecursionError):
        raise InputError(f"{file} has no sentences where expected; {_LAYOUT}") from None
    for number, entry in enumerate(entries, 1):
        source = f"{file}, sentence {number}"
        try:
            sentence = _sentence(entry, source)
        except (AttributeError, KeyError, TypeError, ValueError, OverflowError) as error:
            raise InputError(f"{source}: cannot read it ({error!r}); {_LAYOUT}") from None
        if sentence.words:
            yield sentence


def _sentence(entry: dict[str, Any], source: str) -> Sentence:
    text = entry.get("form") or ""
    rows = entry.get("DP") or [{"word_form": form} for form in text.split()]
    checked_tokens([row["word_form"] for row in rows])
    words = []
    for index, row in enumerate(rows, 1):
        if int(row.get("word_id", index)) != index:
            raise ValueError(f"word {index} has word_id {row['word_id']}")
        head = None if row.get("head") is None else max(int(row["head"]), 0)  # the root's is -1
        label = " ".join(str(row.get("label") or "").split()) or "_"
        words.append(Word(index, row["word_form"].strip(), head=head, label=label))
    return Sentence.from_words(words, text, source)
