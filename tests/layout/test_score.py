import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import fit, hexagons, refused, retino, seen_at, shuffled, smooth_fields
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist


def score(truth, **options):
    truth.to_csv("truth.csv", index=False, **options)
    return json.loads(retino("score", "model.retino", "--truth", "truth.csv", "--json").stdout)


@pytest.fixture
def truth():
    table, cells = shuffled(smooth_fields(500, 5, 8), (5, 8))
    fit(table, "--shape", "5x8", "--positions", "positions.csv")
    return pd.DataFrame({"column": range(40), "row": cells[:, 0], "col": cells[:, 1]})


def test_mirror_turn_and_shift_are_forgiven(truth):
    turned = truth.assign(row=100 - truth["col"], col=truth["row"] + 3).sample(frac=1)
    assert score(turned, sep=";") == pytest.approx(
        {"columns": 40, "exact": 1, "neighbours": 1, "error": 0}, abs=1e-9
    )


def test_each_figure_equals_brute_force(truth):
    right = truth[["row", "col"]].to_numpy()
    wrong = right[[1, 2, 0, *range(3, 40)]]
    pairs = pdist(wrong) == 1
    spread = np.sqrt(wrong.var(0).sum())
    assert score(truth.assign(row=wrong[:, 0], col=wrong[:, 1])) == pytest.approx(
        {
            "columns": 40,
            "exact": 37 / 40,
            "neighbours": (pdist(right)[pairs] == 1).mean(),
            "error": np.sqrt(procrustes(wrong, right)[2]) * spread,
        }
    )


def test_a_truth_off_the_lattice_gives_only_the_error(truth):
    result = score(
        pd.DataFrame({"Column": range(40), "X": truth["col"] / 3, "Y": truth["row"] / 3})
    )
    assert result["exact"] is None and result["error"] < 1e-9


@pytest.mark.usefixtures("truth")
def test_positions_have_the_fixed_form_and_serve_as_a_truth():
    positions = pd.read_csv("positions.csv")
    assert list(positions) == ["column", "name", "status", "confidence", "row", "col", "x", "y"]
    assert positions["column"].tolist() == list(range(40))
    np.testing.assert_array_equal(positions[["row", "col"]], np.load("model.retino")["cells"])
    np.testing.assert_array_equal(positions[["y", "x"]], positions[["row", "col"]])
    assert score(positions)["exact"] == 1


def test_a_line_has_row_0_and_a_constant_column_no_position():
    table = np.c_[smooth_fields(200, 5), np.ones(200)]
    fit(table, "--shape", "6", "--positions", "positions.csv")
    positions = pd.read_csv("positions.csv")
    assert (positions["row"] == 0).all()
    assert positions["x"].isna().tolist() == [False] * 5 + [True]


@pytest.mark.usefixtures("truth")
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2\n", "needs a header"),
        ("column,row,col\n40,0,0\n", "line 2: column '40' is not one of the model's"),
        ("column,row,col\n1,0,0\n1,0,1\n", "line 3: column '1' comes twice"),
        ("column,row,col\n1,top,0\n", "line 2: row 'top' is not a number"),
        ("name,row,col\na,0,0\n", "name 'a'"),
        ("column,row,col\n", "no column that varies"),
    ],
)
def test_a_bad_truth_is_refused(text, cause):
    Path("truth.csv").write_text(text)
    assert cause in refused("score", "model.retino", "--truth", "truth.csv")


PERFECT = {"exact": 1, "neighbours": 1, "error": 0}


def test_a_column_without_values_is_not_scored():
    table = smooth_fields(500, 5, 8)
    table[:, 0] = np.nan
    fit(table, "--shape", "5x8")
    row, col = np.mgrid[:5, :8].reshape(2, -1)
    result = score(pd.DataFrame({"column": range(40), "row": row, "col": col}))
    assert result == pytest.approx({"columns": 39} | PERFECT, abs=1e-9)


@pytest.mark.parametrize(("across", "down"), [(10, 10), (2, 2), (16, 20), (1, 2)])
def test_a_truth_in_millimetres_is_counted_in_steps_of_its_pitch(truth, across, down):
    x, y = 3 + across * truth["col"], 7 + down * truth["row"]
    result = score(pd.DataFrame({"column": range(40), "x": x, "y": y}))
    assert (result["exact"], result["neighbours"]) == (1, 1)
    assert (result["error"] < 1e-9) == (across == down)


def test_whole_millimetres_on_no_lattice_give_only_the_error(truth):
    x, y = (np.round(25.4 * truth[axis]) for axis in ("col", "row"))
    result = score(pd.DataFrame({"column": range(40), "x": x, "y": y}))
    assert result["exact"] is None and result["neighbours"] is None and result["error"] < 0.5


def test_a_truth_for_every_second_cell_is_no_pitch(truth):
    result = score(truth[(truth["row"] % 2 == 0) & (truth["col"] % 2 == 0)])
    assert (result["columns"], result["exact"], result["neighbours"]) == (12, 1, None)


def test_hexagons_in_whole_micrometres_are_not_taken_for_rows_and_columns():
    places = hexagons(5, 6)
    fit(seen_at(places), "--hex", "--shape", "5x6")
    y, x = np.round(1000 * places.T)
    result = score(pd.DataFrame({"column": range(30), "x": x, "y": y}))
    assert result["exact"] == 1 and result["error"] < 0.5


@pytest.mark.parametrize(("down", "across"), [(0, 1), (1, 0), (3, 4)])
def test_a_line_may_run_any_way_through_its_truth(down, across):
    fit(smooth_fields(300, 12), "--shape", "12")
    steps = np.arange(12)
    result = score(pd.DataFrame({"column": steps, "row": down * steps, "col": across * steps}))
    expected = {"exact": None, "neighbours": None} if down and across else {}
    assert result == pytest.approx({"columns": 12} | PERFECT | expected, abs=1e-9)


def test_a_line_is_measured_against_the_whole_of_a_plane():
    line = fit(smooth_fields(300, 12), "--shape", "12")["cells"]
    plane = np.mgrid[:2, :6].reshape(2, -1).T
    pairs = pdist(plane) == 1
    disparity = procrustes(plane, np.c_[line, np.zeros(12)])[2]
    error = np.sqrt(disparity * plane.var(0).sum())
    assert score(
        pd.DataFrame({"column": range(12), "row": plane[:, 0], "col": plane[:, 1]})
    ) == pytest.approx(
        {
            "columns": 12,
            "exact": 0.5,
            "neighbours": (pdist(line)[pairs] == 1).mean(),
            "error": error,
        }
    )
    retino("report", "model.retino", "--truth", "truth.csv", "-o", "page.html")
    assert f"The error after alignment is {error:.3f}" in Path("page.html").read_text()
