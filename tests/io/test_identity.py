"""Where two inputs meet, names say what belongs together. Clocks and identifiers are no data."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import convert, read_model, refused, retino, save_places, smooth_fields
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist, squareform

TABLE = smooth_fields(60, 3, 4).round(4)
NAMES = [f"mouse {row}" for row in range(60)]
ORDER = np.random.default_rng(0).permutation(60)


def named(values=TABLE):
    return pd.DataFrame(values, pd.Index(NAMES, name="animal")).add_prefix("c")


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Time (s)", np.arange(60) / 250),
        ("timestamp", 1.7e9 + np.cumsum(1 + ORDER % 3)),
        ("frame", np.arange(60) % 20),
        ("Sample", np.arange(60) * 2),
        ("Unnamed: 0", ORDER),
        ("id", ORDER * 977),
        ("subjectID", ORDER // 2),
        ("#OTU ID", ORDER + 4000),
    ],
)
def test_a_clock_or_an_identifier_is_a_label(name, values):
    frame = pd.DataFrame(TABLE).add_prefix("c")
    frame.insert(0, name, values)
    frame.to_csv("t.csv", index=False)
    assert_allclose(convert("t.csv"), TABLE)
    assert_allclose(convert("t.csv", "--keep", name), frame)


def test_a_clock_does_not_shift_a_map():
    frame = pd.DataFrame(smooth_fields(600, 4, 5)).add_prefix("c")
    frame.set_index(pd.Index(np.arange(600) / 128, name="Time (s)")).to_csv("t.csv")
    save_places("map.csv", np.mgrid[:4, :5].reshape(2, -1).T, column=range(20))
    found = json.loads(retino("check", "t.csv", "--map", "map.csv", "--json").stdout)
    assert found["verdict"] == "right"


def test_a_time_that_does_not_run_is_left_to_the_user():
    named().reset_index(drop=True).rename(columns={"c0": "Time (s)"}).to_csv("t.csv", index=False)
    assert "--keep" in refused("convert", "t.csv", "-o", "out.npy")
    assert_allclose(convert("t.csv", "--keep", "Time (s)"), TABLE)


def test_targets_are_matched_by_name():
    named().to_csv("t.csv")
    targets, maps = named(TABLE[:, :1] * 10), []
    for rows in (targets, targets.iloc[ORDER]):
        rows.to_csv("y.csv")
        retino("som", "t.csv", "-o", "m.retino", "--shape", "3x3", "--targets", "y.csv")
        maps.append(read_model("m.retino")["targets"])
    assert_array_equal(*maps)
    targets.rename({"mouse 7": "rat 7"}).to_csv("y.csv")
    assert "mouse 7" in refused("som", "t.csv", "-o", "m.retino", "--targets", "y.csv")


def test_weights_are_matched_by_name():
    pd.DataFrame(squareform(pdist(TABLE)), NAMES, NAMES).to_csv("d.csv")
    weights = pd.DataFrame(squareform(np.random.default_rng(1).random(1770) ** 4), NAMES, NAMES)
    points = []
    for square in (weights, weights.iloc[ORDER, ORDER]):
        square.to_csv("w.csv")
        retino(*"embed d.csv --distances --method stress --weights w.csv -o p.npy".split())
        points.append(np.load("p.npy"))
    assert_allclose(*points)


def test_a_stack_is_matched_by_name():
    named().to_csv("a.csv")
    named().iloc[ORDER, ::-1].to_csv("b.csv")
    retino("fit", "a.csv", "-o", "m.retino", "--shape", "3x4")
    retino("apply", "m.retino", "a.csv", "b.csv", "--stack", "-o", "images.npy")
    assert_array_equal(*np.moveaxis(np.load("images.npy"), -1, 0))


@pytest.mark.parametrize("command", ["fit", "som", "embed"])
def test_apply_takes_the_columns_that_the_fit_chose(command):
    np.save("whole.npy", TABLE)
    np.save("chosen.npy", np.roll(TABLE, 6, axis=1))
    outputs = ("-o", "p.npy", "--model") if command == "embed" else ("-o",)
    retino(command, "whole.npy", "--columns", "6-11,0-5", *outputs, "picked.retino")
    retino(command, "chosen.npy", *outputs, "plain.retino")
    retino("apply", "picked.retino", "whole.npy", "-o", "a.npy")
    retino("apply", "plain.retino", "chosen.npy", "-o", "b.npy")
    assert_array_equal(np.load("a.npy"), np.load("b.npy"))


def test_a_header_of_numbers_names_the_columns():
    spectra = pd.DataFrame(TABLE, columns=400.5 + 2.5 * np.arange(12))
    spectra.to_csv("a.csv", index=False)
    spectra.sample(frac=1, axis=1, random_state=0).to_csv("b.csv", index=False)
    retino("fit", "a.csv", "-o", "m.retino")
    for name in "ab":
        retino("apply", "m.retino", f"{name}.csv", "-o", f"{name}.npy")
    assert len(np.load("a.npy")) == 60
    assert_array_equal(np.load("a.npy"), np.load("b.npy"))


def test_pairs_name_a_point_in_any_letter_case():
    Path("d.csv").write_text("from,to,distance\nOslo,Bern,3\nOSLO,Riga,4\nBern,Riga,5\n")
    retino("embed", "d.csv", "--distances", "--method", "mds", "-o", "p.npy")
    assert_allclose(np.sort(pdist(np.load("p.npy"))), [3, 4, 5], atol=1e-5)


def test_a_point_that_may_mark_thousands_is_not_guessed():
    Path("t.csv").write_text("a;b\n3.313;204\n2.963;1.318\n966;583\n")
    assert "--decimal" in refused("convert", "t.csv", "-o", "out.npy")


def test_frames_of_other_shapes_are_not_chained():
    np.save("a.npy", np.zeros((5, 8, 10)))
    np.save("b.npy", np.zeros((5, 10, 8)))
    message = refused("convert", "a.npy", "b.npy", "-o", "out.npy")
    assert "8x10" in message and "10x8" in message


def test_appended_arrays_are_not_dropped():
    with open("a.npy", "wb") as file:
        np.save(file, TABLE)
        np.save(file, TABLE)
    assert "a.npy" in refused("convert", "a.npy", "-o", "out.npy")


def test_a_second_list_does_not_undo_the_first():
    named().to_csv("t.csv")
    line = "convert t.csv --drop c1 --drop c2 -o out.npy"
    assert "--drop is given twice" in refused(*line.split(), status=2)
