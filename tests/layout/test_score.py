import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import fit, refused, retino, shuffled, smooth_fields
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
