import contextlib
import re

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from khasi_chunker import InputError, Sentence, read_corpus
from khasi_chunker.formats.sheet import COLUMNS as COLUMN_NAMES
from khasi_chunker.formats.sheet import read_sheet, write_sheet
from khasi_chunker.formats.standoff import fold
from khasi_chunker.formats.text import read_columns, read_inline
from parsing_core.cli.output import Origin
from parsing_core.files.text import GivenText

EXPECTED = [
    Sentence(["ïing", "1/2", "/"], ["N_NN", "QT", "SYM"], ["B-NP", "I-NP", "O"]),
    Sentence(["#", '"', "=1+1"], ["SYM", "PUNC", "SYM"], ["O", "O", "B-VP"]),
]
INLINE = "\n".join(sentence.to_inline() for sentence in EXPECTED)
COLUMNS = "".join(sentence.to_conll() for sentence in EXPECTED)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        INLINE,
        " " + INLINE.replace(" ", "  \xa0").replace("\n", "\r\n\r\n"),
        COLUMNS,
        COLUMNS.replace("\t", " ").rstrip(),
        COLUMNS.replace("\n\n", "\n\t\t\n"),
        "# id = 7\n" + COLUMNS,
        "## s1\t<ïing:NP>\n# id 7\n#\thttps://example.org\n" + COLUMNS,
        COLUMNS.replace("I-NP", "M-NP"),
        "Word\tPOS\tChunk\tNotes\n" + COLUMNS.replace("I-NP", "I-NP\tnot sure"),
        re.sub(r"(?m)(?<=\S)$", "\tchecked", COLUMNS),
        COLUMNS.replace('"', '""""').replace("\n\n", "\n\t\t\n"),
        re.sub(r"\S+", r'"\g<0>"', COLUMNS.replace('"', '""')).replace("\t", " "),
        "\n".join(
            "".join(f"{i}\t{w.form}\t{w.pos}\t{w.chunk}\n" for i, w in enumerate(s, 1))
            for s in EXPECTED
        ),
        COLUMNS.replace("\tB-", "\tx\tB-").replace("\tI-NP", "\tx\tE-NP").replace("\tO", "\tx\tO"),
    ],
)
def test_layouts_agree(write, text, encoding):
    assert read_corpus(write(text, encoding=encoding)) == EXPECTED


@pytest.mark.parametrize(
    ("spelling", "kind"),
    [
        ("{}_NP", "NP"), ("NP-{}", "NP"), ("PER_{}", "PER"), ("{}-loc.town", "loc.town"),
        ("{}-NP-OBJ", "NP-OBJ"), ("{}-product", "product"),
    ],
)  # fmt: skip
@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("t.txt", "ka/{} kot/{} ./{}"),
        ("t.txt", "ka {}\nkot {}\n. {}"),
        ("t.csv", "sentence,word,POS,chunk\n1,ka,,{}\n1,kot,,{}\n1,.,,{}"),
    ],
)
def test_chunk_tags_in_other_spellings(write, name, layout, spelling, kind):
    text = layout.format(spelling.format("B"), spelling.format("I"), "O")
    for typed, kind_read in ((text, kind), (text.lower(), kind.upper())):
        [sentence] = read_corpus(write(typed, name))
        assert (sentence.pos, sentence.tags) == (None, [f"B-{kind_read}", f"I-{kind_read}", "O"])


def test_several_files_or_a_folder_are_one_corpus(write, tmp_path):
    files = [write(sentence.to_inline(), f"{n}.txt") for n, sentence in enumerate(EXPECTED)]
    write("About these files", "README.md")
    assert read_corpus(files) == read_corpus(tmp_path) == read_corpus(tmp_path, "test") == EXPECTED
    for file in files:
        file.rename(file.with_name(f"train-{file.name}"))
    write("ka/B-NP", "test.txt")
    assert read_corpus(tmp_path) == EXPECTED
    assert [sentence.forms for sentence in read_corpus(tmp_path, "test")] == [["ka"]]
    with pytest.raises(InputError, match="has no dev file"):
        read_corpus(tmp_path, "dev")


def test_either_kind_of_tag_may_be_missing(write):
    for text in ("ka/PR kot/N", "ka PR\nkot N", "ka\tPR\t_\nkot\tN\t_"):
        assert read_corpus(write(text)) == [Sentence(["ka", "kot"], ["PR", "N"], None)]
    for text in ("ka/B-NP kot/I-NP", "ka B-NP\nkot I-NP"):
        assert read_corpus(write(text)) == [Sentence(["ka", "kot"], None, ["B-NP", "I-NP"])]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (INLINE + " kot/N_NN", "line 2: 'kot/N_NN' lacks a part"),
        (INLINE.replace("B-VP", "VP"), "line 2: 'VP' is not a chunk tag"),
        (COLUMNS.replace("\tQT", ""), "line 2: found 2 fields"),
        ("\n\n", "has no sentences"),
        ("the B\nold I\nmill I\nburned O", "line 1: 'B' is not a chunk tag"),
        ("the/B old/I mill/I burned/O", "line 1: 'B' is not a chunk tag"),
        ("Pay O\n$40 B-Due Amount\nby O\nus O", "line 2: .*no space inside a tag"),
        ("$40\tB-Due Amount\nMay\tB-Due Date", "line 1: 'B-Due Amount' is not a chunk tag"),
        ("EU NNP B-NP B-ORG\nrejects VBZ B-VP O", "column 3 and column 4; .*--tag-column"),
        (COLUMNS.replace("B-NP\n", "B-NP\t"), "line 1: found 6 fields"),
        (COLUMNS.replace("\t", ";"), "line 1: commas or semicolons join the fields"),
        ("Ka miaw ka leit.\nU ksew u bam ja.", "line 1: no column holds chunk tags"),
    ],
)
def test_bad_input_is_named(write, text, message):
    with pytest.raises(InputError, match=f"input.txt.*{message}"):
        read_corpus(write(text))


def test_one_of_two_tag_columns_is_picked_and_neither_is_taken_for_pos(write):
    path = write("1\tUniversität\tB-ORG\tO\n2\tBremen\tI-ORG\tB-LOC\n3\twächst\tO\tO\n")
    for column, tags in {3: ["B-ORG", "I-ORG", "O"], 4: ["O", "B-LOC", "O"]}.items():
        [sentence] = read_corpus(path, tag_column=column)
        assert (sentence.pos, sentence.tags) == (None, tags)
    with pytest.raises(InputError, match="column 3 and column 4"):
        read_corpus(path, tag_column=2)


def test_a_space_and_a_hash_tag_are_words(write):
    [sentence] = read_corpus(write("#rain\tB-LC\n \tO\n#\tO\n"))
    assert (sentence.forms, sentence.tags) == (["#rain", " ", "#"], ["B-LC", "O", "O"])


@settings(max_examples=1000)
@given(st.text('ab/ \t\nOB-I_#"12,', max_size=40), st.sampled_from([read_inline, read_columns]))
def test_junk_gives_sentences_or_our_error(text, read):
    file = GivenText("fuzz", text=text)
    with contextlib.suppress(InputError):
        assert all(all(word.form for word in s.words) for s in read(file, file.numbered_lines()))


FORMS = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=4)
ITEMS = st.tuples(FORMS, st.sampled_from(["N_NN", ".", "#"]), st.sampled_from(["O", "B-NP"]))


@given(st.lists(st.lists(ITEMS, min_size=1, max_size=5), min_size=1, max_size=3))
def test_any_words_survive_both_text_formats(items):
    sentences = [Sentence(*map(list, zip(*words, strict=True))) for words in items]
    for read, write in ((read_inline, Sentence.to_inline), (read_columns, Sentence.to_conll)):
        file = GivenText("text", text="\n".join(map(write, sentences)))
        assert list(read(file, file.numbered_lines())) == sentences


@given(st.lists(st.lists(st.sampled_from(["", "1", "2", "ka", "O", "B-NP", "I-NP", '"', "_"]))))
def test_a_junk_sheet_gives_sentences_or_our_error(rows):
    text = "\n".join(map(",".join, [COLUMN_NAMES, *rows]))
    with contextlib.suppress(InputError):
        assert all(all(s.forms) for s in read_sheet(GivenText("fuzz", text=text)))


def edited_sheet(tmp_path, **cells):
    path = tmp_path / "fixes.xlsx"
    path.unlink(missing_ok=True)
    write_sheet(path, [(Origin(), s) for s in EXPECTED], ["N_NN", "V_VM"], ["B-NP", "B-VP"])
    workbook = openpyxl.load_workbook(path)
    assert {cell.data_type for row in workbook["words"] for cell in row[:7] if cell.value} == {"s"}
    for address, value in ({"E2": "yes", "E7": "X"} | cells).items():
        workbook["words"][address] = value
    workbook.save(path)
    return path


def test_only_checked_sentences_are_read(tmp_path):
    assert read_corpus(edited_sheet(tmp_path, E2="no", C2="slip")) == EXPECTED[1:]
    with pytest.raises(InputError, match="has no checked sentence; tag some, and put yes"):
        read_corpus(edited_sheet(tmp_path, E2=None, E7=None))


def rearranged(path, change):
    workbook = openpyxl.load_workbook(path)
    rows = change(list(workbook["words"].values))
    workbook["words"].delete_rows(1, 100)
    for row in rows:
        workbook["words"].append(row)
    for cell in workbook["words"]["B"]:
        cell.data_type = "s"  # or =1+1 would be a formula
    workbook.save(path)
    return path


def test_a_sheet_without_that_column_is_read_whole_but_not_one_that_renames_it(tmp_path):
    path = edited_sheet(tmp_path, E1="checked?", E7=None)
    with pytest.raises(InputError, match="'checked\\?' in place of 'checked'"):
        read_corpus(path)
    assert read_corpus(rearranged(path, lambda rows: [r[:4] + r[5:] for r in rows])) == EXPECTED


@pytest.mark.parametrize("order", [[3, 1, 2, 4, 5, 6], [1, 2, 3, 4, 6, 5], [6, 2, 4, 1, 5, 3]])
def test_a_sorted_sheet_is_put_back_in_order_or_else_refused(tmp_path, order):
    path = rearranged(edited_sheet(tmp_path), lambda rows: [rows[n] for n in [0, *order]])
    assert read_corpus(path) == EXPECTED
    with pytest.raises(InputError, match="words are out of order"):
        read_corpus(rearranged(path, lambda rows: [row[:7] for row in rows]))


def test_a_new_row_has_a_place_only_in_an_unsorted_sheet(tmp_path):
    new = ("1", "ka", "N_NN", "O")
    path = rearranged(edited_sheet(tmp_path), lambda rows: [*rows[:3], new, *rows[3:]])
    assert read_corpus(path)[0].forms == ["ïing", "1/2", "ka", "/"]
    with pytest.raises(InputError, match="place is unknown"):
        read_corpus(rearranged(path, lambda rows: [rows[0], *rows[:0:-1]]))


def test_a_copied_sheet_must_be_named(tmp_path):
    workbook = openpyxl.load_workbook(path := edited_sheet(tmp_path))
    workbook.copy_worksheet(workbook["words"])["C2"] = "slip"
    workbook.save(path)
    with pytest.raises(InputError, match=r"several sheets \(words, words Copy\)"):
        read_corpus(path)
    assert read_corpus(path, sheet="words") == EXPECTED
    with pytest.raises(InputError, match="'slip' is not a known POS tag"):
        read_corpus(path, sheet="words Copy")


def test_sheet_comes_back_with_its_corrections(tmp_path):
    assert read_corpus(edited_sheet(tmp_path)) == EXPECTED
    first, _ = read_corpus(
        edited_sheet(tmp_path, C3="V_VM ", D3="B-VP = begins a verb phrase", A3=None, A4=1)
    )
    assert (first.pos[1], first.tags) == ("V_VM", ["B-NP", "B-VP", "O"])


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"C2": "N_NM"}, r"row 2: 'N_NM' is not a known POS tag; correct it \(N_NN"),
        ({"D2": "B-PN"}, "row 2: 'B-PN' is not a known chunk tag"),
        ({"D4": 0}, "row 4: '0' is not a chunk tag"),
        ({"D2": "O"}, "row 3: I-NP continues no NP chunk"),
        ({"D5": "I-NP"}, "row 5: I-NP continues no NP chunk"),
        ({"C6": None}, "row 6: the POS tag is missing"),
        ({"E2": "later"}, "row 2: 'later' in the column 'checked' is unclear"),
        ({"C2": "X", "D2": "B", "C6": "Y"}, "row 2: 'X'.*\n.*row 2: 'B'.*\n.*row 6: 'Y'.*$"),
        ({"A7": "1"}, "row 7: sentence 1 began earlier"),
    ],
)
def test_sheet_mistakes_are_named(tmp_path, cells, message):
    with pytest.raises(InputError, match=f"fixes.xlsx, {message}"):
        read_corpus(edited_sheet(tmp_path, **cells))


@pytest.mark.parametrize(
    ("name", "count"),
    [("conll2000:test", 2012), ("ltrc-bengali:dev", 1573), ("ltrc-telugu:dev", 323)],
)
def test_real_corpora_are_read_whole(real_corpora, name, count):
    assert len(read_corpus(name)) == count


def test_khasi_labels_fit_their_text_and_no_sentence_is_on_two_sides(real_corpora):
    parts = [read_corpus("khasi", split) for split in ("train", "dev", "test")]
    assert [len(part) for part in parts] == [1146, 154, 145]
    train, dev, test = ({fold(sentence.text) for sentence in part} for part in parts)
    assert not train & dev and not train & test and not dev & test
    for word in (word for part in parts for sentence in part for word in sentence):
        assert word.form.split() == [word.form]
        assert word.chunk.endswith("NP") or not word.pos.startswith("N_")


def test_an_endless_sentence_in_a_sheet_is_refused_before_the_rest_is_read(write):
    rows = b"sentence,word,POS,chunk\n" + b"1,ka,PR,O\n" * 400_000 + b"1,\xff,PR,O\n"
    with pytest.raises(InputError, match="a sentence runs over"):
        read_corpus(write(rows, "sheet.csv"))
