import pandas
import pytest

import khasi_chunker
import korean_parser
from parsing_core import InputError

TABLE = {"후기": ["비가 온다."]}


@pytest.mark.parametrize("table", [TABLE, pandas.DataFrame(TABLE)], ids=["dict", "frame"])
def test_a_tables_column_names_are_not_taken_for_its_texts(table):
    parser, chunker = korean_parser.load(), khasi_chunker.load()
    for call in (parser.parse_many, parser.parse_tokens, chunker.chunk_many, chunker.chunk_tokens):
        with pytest.raises(InputError, match="give one column"):
            list(call(table))
    assert next(parser.parse_many(table["후기"]))[0].text == "비가 온다."


def test_tokens_may_come_from_a_generator():
    assert korean_parser.load().parse_tokens(iter(["비가", "온다"])).text == "비가 온다"
    chunked = khasi_chunker.load().chunk_tokens(iter(["Ka", "miaw"]), iter(["PR_PRP_M", "N_NN"]))
    assert str(chunked) == "[NP Ka miaw]"
