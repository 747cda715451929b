"""Dead rows and columns of sensors keep their place."""

import numpy as np
import pytest
from helpers import exact_columns, fit, seen_at, shuffled, smooth_fields

SHAPE = (14, 16)


def field(shape=SHAPE):
    return seen_at(np.indices(shape).reshape(2, -1).T / 2)


def fit_with_dead(table, rows, cols, *options, kind="constant", shape=SHAPE):
    """The model, and which of the live columns are right and which are sure."""
    table, truth = shuffled(table, shape)
    is_dead = np.isin(truth[:, 0], rows) | np.isin(truth[:, 1], cols)
    noise = np.random.default_rng(1).normal(size=table.shape)
    fill = {"constant": 0, "missing": np.nan, "noise": noise}[kind]
    model = fit(np.where(is_dead, fill, table), *options)
    assert len(np.unique(model["cells"], axis=0)) == len(truth)
    right = exact_columns(model["cells"][~is_dead], truth[~is_dead])
    return model, right, model["confidence"][~is_dead] >= 0.9


@pytest.mark.parametrize("options", [(), ("--shape", "14x16")])
@pytest.mark.parametrize(
    ("rows", "cols", "kind"),
    [
        ([5], [], "constant"),
        ([], [1], "missing"),
        ([0], [], "noise"),
        ([8], [6], "noise"),
        ([6, 7], [], "missing"),
        ([], [4, 11], "constant"),
        ([0, 9], [], "constant"),
    ],
)
def test_dead_lines_stay_open(rows, cols, kind, options):
    model, right, sure = fit_with_dead(field(), rows, cols, *options, kind=kind)
    assert (model["shape"], model["structure"]) == (list(SHAPE), "grid")
    assert right.all() and sure.mean() >= 0.8


@pytest.mark.parametrize("seed", range(10))
def test_the_sides_of_a_wide_gap_are_not_taken_for_fields(seed):
    model, right, _ = fit_with_dead(field(), [6, 7], [], "--seed", seed)
    assert "topology" not in model and right.all()


@pytest.mark.parametrize(("rows", "cols"), [([4], []), ([], [4])])
@pytest.mark.parametrize("seed", range(3))
def test_a_closed_layout_is_turned_to_make_room(rows, cols, seed):
    options = ("--shape", "11x12", "--seed", seed)
    _, right, _ = fit_with_dead(field((11, 12)), rows, cols, *options, shape=(11, 12))
    assert right.all()


def test_a_line_that_the_table_leaves_out_stays_open_in_a_given_shape():
    table, truth = shuffled(field(), SHAPE)
    kept = truth[:, 0] != 5
    model = fit(table[:, kept], "--shape", "14x16")
    assert exact_columns(model["cells"], truth[kept]).all()


@pytest.mark.parametrize("noise", [0.3, 0.35, 0.4, 0.45])
def test_a_fading_rim_opens_no_line(noise):
    table = field().reshape(-1, *SHAPE)
    table[:, :, 14] += noise * np.random.default_rng(2).normal(size=table.shape[:2])
    _, right, _ = fit_with_dead(table.reshape(len(table), -1), [], [15], "--shape", "14x16")
    assert right.all()


def test_spare_cells_open_no_line():
    _, right, sure = fit_with_dead(field(), [], [], "--shape", "17x19")
    assert right.all() and sure.mean() >= 0.95


@pytest.mark.parametrize(("rows", "cols"), [([5, 6], []), ([1], [7]), ([], [4, 5, 6])])
def test_a_piece_that_little_ties_to_the_rest_is_not_sure(rows, cols):
    _, right, sure = fit_with_dead(smooth_fields(800, *SHAPE), rows, cols, "--shape", "14x16")
    assert right[sure].all()
