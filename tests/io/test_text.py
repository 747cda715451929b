import csv
import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import convert, refused, retino
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

VALUES = [[1.5, -2, 30], [4.25, 5, 60], [7, 8.5, -90]]


def save(text, encoding="utf-8"):
    Path("t.csv").write_bytes(text.encode(encoding))
    return "t.csv"


def header_of(*arguments):
    return next(csv.reader(retino("convert", *arguments, "-o", "-").stdout.splitlines(True)))


@pytest.mark.parametrize(
    "text",
    [
        "a,b,c\n1.5,-2,30\n4.25,5,60\n7,8.5,-90",
        "a;b;c\r\n1,5;-2;30\r\n4,25;5;60\r\n7;8,5;-90\r\n",
        "a\tb\tc\r1.5\t-2\t30\r4.25\t5\t60\r7\t8.5\t-90\r",
        "\ufeffa|b|c\n1.5|-2|30\n\n4.25|5|60\n||\n7|8.5|-90\n\n",
        "  a   b  c\n 1.5  -2  30\n4.25   5  60\n   7 8.5 -90  \n",
        '"a","b","c"\n"1,5","-2","30"\n"4,25","5","60"\n"7","8,5","-90"\n',
        "a, b, c,\n1.5, \u22122, 3e1,\n4.25, +5, 60,\n7, 8.5, -90,\n",
        "Readings\nMade on 3 May, by hand\n\na,b,c\n1.5,-2,30\n4.25,5,60\n7,8.5,-90\n",
        "Readings,,\n,,\na,b,c\n1.5,-2,30\n4.25,5,60\n7,8.5,-90\n",
        "sep=;\na;b;c\n1.5;-2;30\n4.25;5;60\n7;8.5;-90\n",
        "a,b,c\n(m),kg,s\n1.5,-2,30\n4.25,5,60\n7,8.5,-90\n",
        "# a b c\n1.5 -2 30\n4.25 5 60\n7 8.5 -90\n",
        ",a,b,c\n,1.5,-2,30\n,4.25,5,60\n,7,8.5,-90\n",
    ],
)
def test_ways_of_saving_one_table(text):
    np.testing.assert_array_equal(convert(save(text)), VALUES)
    assert header_of("t.csv") == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        (",a,b,c\n9,1.5,-2,30\n3,4.25,5,60\n5,7,8.5,-90\n", [""]),
        ('"a" "b" "c"\n"1" 1.5 -2 30\n"2" 4.25 5 60\n"3" 7 8.5 -90\n', [""]),
        ("Date,a,b,c\n870603,1.5,-2,30\n870604,4.25,5,60\n870605,7,8.5,-90\n", ["Date"]),
        ('a,who,b,c\n1.5,"x,\ny",-2,30\n4.25,5" pipe,5,60\n7,"""z""",8.5,-90\n', ["who"]),
        ("day,a,b,c\n1.3.2004,1.5,-2,30\n2004-03-02,4.25,5,60\n3/3/04,7,8.5,-90\n", ["day"]),
    ],
)
def test_text_columns_become_labels(text, labels):
    np.testing.assert_array_equal(convert(save(text)), VALUES)
    assert header_of("t.csv") == [*labels, "a", "b", "c"]
    assert "kept as labels" in retino("convert", "t.csv", "-o", "-").stderr


@given(
    arrays.arrays(
        "f8", arrays.array_shapes(min_dims=2, max_dims=2, min_side=2), elements=st.floats(2, 1e300)
    ),
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("\t", ","), ("|", "."), (" ", ".")]),
    st.booleans(),
)
def test_what_pandas_writes_reads_back_exactly(values, marks, index):
    frame = pd.DataFrame(values).add_prefix("x")
    frame.to_csv("t.csv", sep=marks[0], decimal=marks[1], index=index, float_format="%.17e")
    np.testing.assert_array_equal(convert("t.csv"), values)


@pytest.mark.parametrize("names", [range(3), range(12), range(1990, 2002), np.arange(12) / 4 + 400])
@pytest.mark.parametrize("index", [False, True])
def test_numbers_as_names(names, index):
    values = np.random.default_rng(0).normal(size=(9, len(names)))
    pd.DataFrame(values, columns=names).to_csv("t.csv", index=index)
    np.testing.assert_array_equal(convert("t.csv"), values)


def test_a_long_table_without_header_plain_gzipped_and_piped():
    values = np.random.default_rng(0).normal(size=(5000, 30))
    np.savetxt("t.csv", values, delimiter=",")
    Path("t.gz").write_bytes(gzip.compress(Path("t.csv").read_bytes(), 1))
    np.testing.assert_array_equal(convert("t.csv"), values)
    np.testing.assert_array_equal(convert("t.gz"), values)
    np.testing.assert_array_equal(convert("-", input=Path("t.csv").read_text()), values)


def test_a_last_row_of_totals_is_left_out():
    save("who,a\nx,1.5\ny,2\nTotal,3.5\n")
    assert "'Total'" in retino("convert", "t.csv", "-o", "out.npy").stderr
    assert np.load("out.npy").tolist() == [[1.5], [2]]


def test_spellings_of_a_missing_value():
    spellings = ["", "NA", "n/a", "NaN", "null", "None", "#N/A", "?", "-", "..", '""']
    table = convert(save("a,b\n2,3\n" + "".join(f"5,{word}\n" for word in spellings)))
    assert table.shape == (12, 2) and np.isnan(table[1:, 1]).all()


def test_options_override_each_guess():
    save("n,a,b\n" + "".join(f"{i},{i * i},2.5\n" for i in range(6)))
    assert convert("t.csv").shape == (6, 2)
    assert convert("t.csv", "--keep", "n").shape == (6, 3)
    assert convert("t.csv", "--label", "a")[0].tolist() == [2.5]
    assert header_of("t.csv", "--drop", "n,2") == ["a"]
    assert convert("t.csv", "--skip", 4, "--header", "no").shape == (3, 3)
    assert convert("t.csv", "--skip", 4, "--header", "yes").shape == (2, 3)
    assert convert(save("a;b\n1,234;2\n"), "--decimal", "comma").tolist() == [[1.234, 2]]
    assert "no column 'z'" in refused("convert", save("a,b\n1,5\n"), "--drop", "z", "-o", "-")


ROWS = "3,1,4\n" * 3000


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("\n \n", "no rows"),
        ("a,b,c\n", "no rows of numbers"),
        ("a,b\nx,y\n", "no column of numbers"),
        ("a,b,c\n1,oops,3\n4,5,6\n", "line 2, column 1 ('b'): 'oops'"),
        (f"a,b,c\n{ROWS}4,oops,6\n", "line 3002, column 1 ('b'): 'oops'"),
        (f"9,oops,3\n{ROWS}", "--header"),
        (f"a,b,c\n{ROWS}4,5", "line 3002: the row ends after 2 of 3"),
        (f"a,b,c\n4,5\n{ROWS}", "line 2: the row ends after 2 of 3"),
        (f"4,5\n{ROWS}", "line 1: the row ends after 2 of 3"),
        (f"a,b,c\n{ROWS}4,5,6,7\n", "line 3002: '7' stands in column 3"),
        (f'a,b,c\n{ROWS}4,"5,6\n{ROWS}', "line 3002"),
        ("a;b\n1,234;2\n5,678;3\n", "--decimal"),
        ('a,b\n"1,23.5",2\n"5,678.5",3\n', "'1,23.5' is not a plain number"),
        ("a,b\n12%,2\n15%,3\n", "'12%'"),
        ("0,1,2\n5,3,4\n9,1,1\n", "--header"),
        ('"a,b"\n"x,1"\n"y,2"\n', "each whole line is in quotes"),
    ],
    ids=lambda value: value[:24],
)
def test_faults_are_named(text, cause):
    message = refused("convert", save(text), "-o", "x.npy")
    assert "t.csv" in message and cause in message


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16"])
def test_other_encodings_need_the_option(encoding):
    save("Février,b\n1.5,2\n", encoding)
    assert "--encoding" in refused("convert", "t.csv", "-o", "-")
    assert header_of("t.csv", "--encoding", encoding) == ["Février", "b"]


def test_names_stay_text_and_read_back():
    names = ["=1+1", "'=x", "-a", "@b", 'say "hi"', "a,b\nc", "温度", "</script><b>"]
    pd.DataFrame([np.arange(8) * -1.5], columns=names).to_csv("t.csv", index=False)
    retino("convert", "t.csv", "-o", "once.csv")
    written = list(pd.read_csv("once.csv"))
    assert written == ["'=1+1", "'=x", "'-a", "'@b", *names[4:]]
    assert header_of("once.csv") == written


def test_transposing_turns_labels_into_names():
    save("gene,s1,s2\nx,1.5,2\ny,3,-4\n")
    assert convert("t.csv", "--transpose").tolist() == [[1.5, 3], [2, -4]]
    assert header_of("t.csv", "--transpose") == ["name", "x", "y"]


@pytest.mark.parametrize("separator", ["\t", ";", "|"])
def test_spaces_in_labels_separate_nothing(separator):
    lines = ["name|a|b", "my site 101|3|4", "my site 205||6", "||,,,", "my site 117|7|8"]
    Path("a.txt").write_text("\n".join(lines).replace("|", separator))
    np.testing.assert_array_equal(convert("a.txt"), [[3, 4], [np.nan, 6], [7, 8]])


@pytest.mark.parametrize("form", ["%.0f", "%.4f", "%.12f", "%.13f", "%.17g", "%.3e"])
def test_decimals_are_rounded_as_python_rounds_them(form):
    np.savetxt("a.csv", np.random.default_rng(0).normal(0, 40, (300, 9)), form, ",")
    assert convert("a.csv").tobytes() == np.loadtxt("a.csv", delimiter=",").tobytes()
