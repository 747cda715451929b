"""Faults that users report in other tools."""

import struct
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import apply, assert_same_axes, embed, refused, retino
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import make_s_curve

GRAPH_METHODS = ["isomap", "lle", "mvu"]
METHODS = [*GRAPH_METHODS, "mds", "stress"]
SHEET = make_s_curve(150, random_state=0)[0]


def refusal(table, *options, status=1):
    np.save("bad.npy", table)
    return refused("embed", "bad.npy", "-o", "points.npy", *options, status=status)


@pytest.mark.parametrize("method", GRAPH_METHODS)
def test_distant_clusters_are_bridged_or_refused(method):
    table = np.random.default_rng(0).normal(size=(100, 3))
    table[60:] += 100
    model = embed(table, "--method", method, "--neighbors", 5)
    assert "2 pieces, of 60 and 40 rows" in model["stderr"]
    first, second = np.split(model["points"], [60])
    assert min(pdist(first).mean(), pdist(second).mean()) > 0.3
    assert model["points"].std(0).min() > 0.1
    assert np.linalg.norm(first.mean(0) - second.mean(0)) > 100
    assert "60 and 40" in refusal(table, "--method", method, "--neighbors", 5, "--pieces", "fail")


@pytest.mark.parametrize("method", GRAPH_METHODS)
def test_a_point_that_is_nobodys_neighbour_is_connected(method):
    assert embed(np.vstack([SHEET, [9, 9, 9]]), "--method", method)["stderr"] == ""


@pytest.mark.parametrize("method", [*METHODS, "stress --init random"])
def test_duplicates_get_the_same_coordinates(method):
    model = embed(np.vstack([SHEET, np.tile(SHEET[:5], (12, 1))]), "--method", *method.split())
    np.testing.assert_array_equal(model["points"][150:], np.tile(model["points"][:5], (12, 1)))
    assert "pieces" not in model["stderr"]


@pytest.mark.parametrize("method", METHODS)
def test_identical_rows_are_refused(method):
    assert "all 300 rows are identical" in refusal(np.ones((300, 4)), "--method", method)


@pytest.mark.parametrize("method", ["isomap", "mvu", "mds", "stress"])
@pytest.mark.parametrize("rows", [2, 3])
def test_a_few_points_keep_their_distances(method, rows):
    table = SHEET[:rows]
    points = embed(table, "--method", method, "--dims", 4)["points"]
    np.testing.assert_allclose(pdist(points), pdist(table), 1e-3)


def test_negative_eigenvalues_give_zero_axes_and_a_note():
    model = embed(squareform([3, 1, 1, 1, 1, 1]), "--distances", "--method", "mds", "--dims", 4)
    assert (model["points"][:, 2:] == 0).all()
    assert "negative" in model["stderr"]
    np.testing.assert_allclose(model["eigenvalues"], [4.5, 0.5, 0, -1.5], atol=1e-6)


@pytest.mark.parametrize("method", ["mds", "isomap --radius 1.01", "mvu --radius 1.01"])
@pytest.mark.parametrize("form", ["grid", "ring"])
def test_both_equal_eigenvalues_are_found(method, form):
    angles = np.arange(60) * np.pi / 30
    table = (
        np.argwhere(np.ones((9, 9)))
        if form == "grid"
        else 9 * np.c_[np.cos(angles), np.sin(angles)]
    )
    if (method, form) == ("mvu --radius 1.01", "grid"):
        method = "mvu --radius 1.5"  # without diagonals, squares shear
    elif method.startswith("mvu"):
        method = "mvu --radius 2"
    first, second = embed(table, "--method", *method.split())["eigenvalues"][:2]
    assert second == pytest.approx(first, 5e-3 if method.startswith("mvu") else 1e-5)


def test_lle_with_one_neighbour_names_the_cause():
    assert "--neighbors 2 or more" in refusal(SHEET, "--method", "lle", "--neighbors", 1)


@pytest.mark.parametrize("method", ["lle", "isomap"])
def test_a_long_chain_is_straightened(method):
    along = np.linspace(0, 5, 3000)
    table = np.c_[np.cos(along), np.sin(along)]
    points = embed(table, "--method", method, "--neighbors", 4, "--dims", 1)["points"]
    assert abs(np.corrcoef(points[:, 0], along)[0, 1]) > 0.98


@pytest.mark.parametrize("given", [False, True])
@pytest.mark.parametrize("method", [*METHODS, "isomap --landmarks 20", "stress --stress nonmetric"])
def test_apply_returns_the_fitted_coordinates(method, given):
    table = np.vstack([SHEET, SHEET[:2]])
    table = squareform(pdist(table)) if given else table
    model = embed(table, "--method", *method.split(), *["--distances"] * given)
    np.testing.assert_allclose(apply(table), model["points"], atol=1e-9)
    nudged = apply(table + 1e-7)
    assert (nudged - model["points"]).std() < 0.05 * model["points"].std()


@pytest.mark.parametrize("factor", [1e-4, 1e4, 1e-60])
@pytest.mark.parametrize("method", METHODS)
def test_the_scale_of_the_input_changes_no_shape(method, factor):
    expected = embed(SHEET, "--method", method)["points"] * (1 if method == "lle" else factor)
    points = embed(SHEET * factor, "--method", method)["points"]
    assert_same_axes(points, expected, 0.02 if method == "mvu" else 1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_the_thread_count_changes_no_byte(method):
    table = np.c_[make_s_curve(600, random_state=0)[0], np.zeros((600, 9))][
        : 150 if method == "mvu" else None
    ]
    one, three = (embed(table, "--method", method, "--threads", n)["points"] for n in (1, 3))
    assert one.tobytes() == three.tobytes()


@pytest.mark.parametrize("init", ["classical", "variance", "random"])
def test_stress_is_that_of_the_points_and_never_rises(init):
    stresses, targets = [], pdist(SHEET)
    for steps in (0, 1, 2, 5, 30):
        model = embed(SHEET, "--method", "stress", "--init", init, "--iterations", steps)
        stresses.append(((pdist(model["points"]) - targets) ** 2).sum() / (targets**2).sum())
        assert model["stress"] == pytest.approx(stresses[-1])
    assert stresses == sorted(stresses, reverse=True)


def test_zero_and_missing_distances():
    matrix = squareform(pdist(SHEET[:20, :2]))
    matrix[3, 7] = matrix[7, 3] = matrix[0, 1] = np.nan
    assert embed(matrix, "--distances", "--method", "stress", "--tolerance", 0)["stress"] < 1e-9
    matrix[3, 7] = matrix[7, 3] = 0
    assert embed(matrix, "--distances", "--method", "stress")["stress"] > 1e-4
    embed(matrix, "--distances", "--method", "stress", "--stress", "relative")


@pytest.mark.parametrize(
    ("cell", "value", "cause"),
    [
        ((1, 2), 9, "points 1 and 2 (from 0) is 9 one way and 1 the other"),
        ((2, 0), -1, "row 2, column 0, counting from 0: the distance -1 is negative"),
        ((1, 1), 1, "points 1 and 1"),
        ((0, 1), np.inf, "infinite"),
    ],
)
def test_bad_distances_are_named(cell, value, cause):
    matrix = 1 - np.eye(4)
    matrix[cell] = value
    assert cause in refusal(matrix, "--distances")


def test_other_bad_input_is_named():
    assert "square" in refusal(SHEET, "--distances")
    assert "no chain" in refusal(squareform([1, np.nan, np.nan]), "--distances")
    assert "row 1, column 0" in refusal([[1, 2], [np.nan, 1], [3, 3]])
    assert "all zeros" in refusal([[1, 2], [0, 0], [3, 3]], "--metric", "cosine")
    assert "--method isomap" in refusal(SHEET, "--method", "lle", "--prune", status=2)


def test_a_job_too_large_is_refused_before_it_is_read():
    with open("huge.idx", "wb") as file:
        file.write(struct.pack(">xxBBII", 8, 2, 5_000_000, 3))
        file.truncate(15_000_012)
    message = refused("embed", "huge.idx", "-o", "points.npy", "--exact")
    assert "GiB" in message and "--landmarks" in message


def test_names_carry_through():
    names = ["Rome", "a,b", "Köln", "Oslo"]
    pd.DataFrame(squareform(pdist(SHEET[:4])), names, names).to_csv("roads.csv")
    options = ("--distances", "--method", "mds", "--model", "model.retino")
    retino("embed", "roads.csv", "-o", "map.csv", *options)
    points = pd.read_csv("map.csv", index_col=0)
    assert list(points.index) == names and list(points) == ["x", "y"]
    pd.read_csv("roads.csv", index_col=0)[names[::-1]].to_csv("turned.csv")
    retino("apply", "model.retino", "turned.csv", "-o", "again.csv")
    assert Path("again.csv").read_text() == Path("map.csv").read_text()
    with open("turned.csv", "a") as file:
        file.write("Total,1,2,3,4\n")
    retino("embed", "turned.csv", "-o", "turned-map.csv", *options)
    assert Path("turned-map.csv").read_text() == Path("map.csv").read_text()
