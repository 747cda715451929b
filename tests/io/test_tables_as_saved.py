"""Text tables that could be misread without a word."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import convert, refused, retino
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

RANDOM = np.random.default_rng(0)
TABLES = {
    "3 reals": RANDOM.normal(size=(30, 3)).round(3),
    "40 reals": RANDOM.normal(size=(30, 40)).round(3),
    "200 bytes": RANDOM.integers(256, size=(30, 200)),
    "9 counts": RANDOM.poisson(4, (30, 9)),
}


def save(text, path="t.csv"):
    Path(path).write_text(text)
    return path


def notes_on(*arguments):
    return retino("convert", *arguments, "-o", "-").stderr


def frame(*arguments):
    text = retino("convert", *arguments, "-o", "-").stdout
    return pd.read_csv(io.StringIO(text), keep_default_na=False)


@pytest.mark.parametrize("index", [False, True])
@pytest.mark.parametrize("name", TABLES)
def test_a_shuffled_data_frame_keeps_its_header(name, index):
    shuffled = pd.DataFrame(TABLES[name]).sample(frac=1, axis=1, random_state=0)
    shuffled = shuffled.sample(frac=1, random_state=0)
    shuffled.to_csv("t.csv", index=index)
    assert_array_equal(convert("t.csv"), shuffled)
    assert frame("t.csv").columns.tolist()[index:] == list(map(str, shuffled.columns))


@pytest.mark.parametrize("name", ["40 reals", "200 bytes"])
def test_so_does_a_part_of_one(name):
    part = pd.DataFrame(TABLES[name]).sample(frac=0.6, axis=1, random_state=0)
    part.to_csv("t.csv", index=False)
    assert_array_equal(convert("t.csv"), part)


@pytest.mark.parametrize("table", [*TABLES.values(), TABLES["40 reals"].argsort(1)])
def test_rows_of_data_and_of_ranks_are_no_header(table):
    pd.DataFrame(table).to_csv("t.csv", index=False, header=False)
    assert_array_equal(convert("t.csv"), table)


MARKS = [(",", "."), (".", ","), (" ", ","), ("\u202f", ","), ("'", ".")]


@given(
    st.lists(st.integers(-(10**10), 10**10), min_size=5, max_size=5),
    st.sampled_from(MARKS),
    st.sampled_from([";", "\t", ","]),
)
def test_thousands_may_be_set_apart(cents, marks, separator):
    values = np.reshape([112503, *cents], (3, 2)) / 100
    spelling = str.maketrans(",.", "".join(marks))
    quote = '"' if separator == "," else ""
    cells = [
        [f"{value:,.2f}".removesuffix(".00").translate(spelling) for value in row] for row in values
    ]
    lines = [separator.join(quote + cell + quote for cell in row) for row in [["a", "b"], *cells]]
    assert_array_equal(convert(save("\n".join(lines))), values)


def test_a_lone_mark_before_three_digits_needs_a_word():
    save("a;b\n1,125;2,500\n3,000;17\n")
    assert "--decimal point" in refused("convert", "t.csv", "-o", "-")
    assert_array_equal(convert("t.csv", "--decimal", "point"), [[1125, 2500], [3000, 17]])
    assert "line 3" in refused("convert", save("a;b\n0.5;2.5\n1,125;7\n"), "-o", "-")


def test_spaces_between_numbers_with_decimal_commas_set_no_thousands_apart():
    read = convert(save("123,5 234,5 345,5\n456,5 367,5 178,5\n"))
    assert_array_equal(read, [[123.5, 234.5, 345.5], [456.5, 367.5, 178.5]])


def test_errors_of_a_spreadsheet_are_missing_values():
    save("a,b\n#DIV/0!,2\n3,#N/A\n#WERT!,Err:502\n5,6\n")
    assert_array_equal(np.isnan(convert("t.csv")), [[1, 0], [0, 1], [1, 1], [0, 0]])
    assert notes_on("t.csv").count("line 2, column 0 ('a'): '#DIV/0!'") == 1


def test_an_empty_row_is_noted_only_between_rows():
    assert "line 3: passed over this empty row" in notes_on(save("a,b\n1,2\n,\n3,5\n"))
    assert notes_on(save("a,b\n,\n1,2\n\n3,5\n,\n,\n")) == ""


def test_labels_are_matched_by_name_across_files():
    paths = save("who,x,kind\nann,1,p\n", "a.csv"), save("kind,x,who\nq,2,bo\n", "b.csv")
    read = frame(*paths, save("x,kind\n3,r\n"))
    assert read.to_numpy().tolist() == [["ann", "p", 1], ["bo", "q", 2], ["", "r", 3]]


def test_a_column_that_does_not_exist_never_passes_in_silence():
    np.save("a.npy", np.eye(3))
    assert "--keep 7 does nothing" in notes_on("a.npy", "--keep", 7)
    for path, option in ("a.npy", "--drop"), (save("a,b\n1,2\n"), "--keep"), ("t.csv", "--drop"):
        assert "no column '7'" in refused("convert", path, option, 7, "-o", "-")


@pytest.mark.parametrize(("name", "is_one"), [("id", 1), ("Sample_ID", 1), ("lipid", 0)])
def test_a_record_number_is_a_label(name, is_one):
    save(f"{name},a\n460563,1.5\n749721,2.5\n464080,0.5\n")
    assert (f"labels, not as data: '{name}'" in notes_on("t.csv")) == is_one
    assert convert("t.csv").shape == (3, 2 - is_one)
    assert convert("t.csv", "--keep", name).shape == (3, 2)


@pytest.mark.parametrize("gap", [" ", "\t"])
def test_esom_s_columns_have_their_kinds(gap):
    lines = ["%2", "% 5", "% 9 1 0 1 3", "% Key u no v class", "7 1.5 8 2 1", "4 3.5 9 4 2"]
    read = frame(save("# survey\n" + "\n".join(lines).replace(" ", gap).replace("%\t", "% ")))
    assert read.to_dict("list") == {"Key": [7, 4], "class": [1, 2], "u": [1.5, 3.5], "v": [2, 4]}


def test_som_pak_s_rows_have_gaps_and_any_labels():
    read = frame(save("3\n#n u v w\n1 2.5 3 A\n4 x 6\n7 8 9 B odd\n"))
    assert read.columns.tolist()[2:] == list("uvw") and read.iloc[:, 0].tolist() == ["A", "", "B"]
    assert_array_equal(convert("t.csv"), [[1, 2.5, 3], [4, np.nan, 6], [7, 8, 9]])
