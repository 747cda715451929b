"""Spoilt values reach Python as warnings, also where only moments are at hand."""

import dask.array as da
import numpy as np
import pytest
import retino
import retino.dask
from helpers import exact_columns, shuffled, smooth_fields


def in_batches(table):
    layout = retino.GridLayout(shape=(6, 8))
    for batch in np.array_split(table, 4):
        layout.partial_fit(batch)
    return layout


def with_dask(table):
    return retino.dask.GridLayout(shape=(6, 8)).fit(da.from_array(table, (len(table) // 3, -1)))


@pytest.mark.parametrize(
    ("fitter", "rows", "words"),
    [
        (retino.GridLayout(shape=(6, 8)).fit, 9000, "row 200,"),
        (in_batches, 600, "row 200,"),
        (in_batches, 9000, "only a sample of 2000"),
        (with_dask, 600, "row 200,"),
        (with_dask, 9000, "only a sample of 2000"),
    ],
)
def test_a_layout_withstands_a_row_of_garbage(fitter, rows, words):
    table, truth = shuffled(smooth_fields(rows, 6, 8), (6, 8))
    table[200] = np.random.default_rng(0).uniform(-500, 500, 48)
    with pytest.warns(retino.RetinoWarning, match=words):
        cells = fitter(table).cells_
    assert exact_columns(cells, truth).all()


def test_a_map_on_dask_says_that_it_keeps_them():
    table = smooth_fields(600, 6, 8)
    table[200] = 9.97e36
    with pytest.warns(retino.RetinoWarning, match="row 200,.*keeps such values"):
        retino.dask.SOM(shape=(2, 2)).fit(da.from_array(table, (200, -1)))
