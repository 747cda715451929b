"""Tables with no grid: arrangement, scaling, flips and shared cells."""

import io

import numpy as np
import pandas as pd
import pytest
from helpers import apply, fit, retino
from scipy.spatial.distance import pdist


def families(count=9, size=16, rows=300):
    """Columns in families that share a factor, and each one's family."""
    random = np.random.default_rng(0)
    family = random.permutation(np.repeat(np.arange(count), size))
    table = random.normal(size=(rows, count))[:, family]
    return table + random.normal(0, 0.5, table.shape), family


def test_related_columns_lie_side_by_side():
    table, family = families()
    model = fit(table)
    beside = pdist(model["cells"]) == 1
    # Nine perfect 4x4 squares would give 0.82, and chance 0.1.
    assert (pdist(family[:, None])[beside] == 0).mean() > 0.72
    assert model["structure"] == "none"


@pytest.mark.parametrize("scale", ["standard", "minmax"])
def test_scales_are_learned_at_the_fit(scale):
    table = np.c_[families()[0] * np.arange(1, 145) + 50, np.full(300, 7)]
    cells = fit(table, "--scale", scale)["cells"]
    low, spread = table.min(0), np.ptp(table, axis=0)
    if scale == "standard":
        low, spread = table.mean(0), table.std(0)
    new = table[:20] * 1.5
    images = apply(new)
    expected = (new - low) / np.where(spread > 0, spread, 1)
    np.testing.assert_allclose(images[:, *cells.T], expected, atol=1e-9)
    np.testing.assert_allclose(apply(images, "--inverse"), new)


@pytest.mark.parametrize("scale", ["none", "standard", "minmax"])
def test_flips_make_a_family_move_together(scale):
    table, family = families(4, 9)
    table[:, ::5] *= -1
    cells = fit(table, "--flip", "--scale", scale)["cells"]
    drawn = apply(table)[:, *cells.T]
    assert (np.corrcoef(drawn.T)[family[:, None] == family] > 0.5).all()
    if scale != "standard":
        low, high = (0, 1) if scale == "minmax" else (table.min(0), table.max(0))
        np.testing.assert_allclose([drawn.min(0) - low, drawn.max(0) - high], 0, atol=1e-9)


def test_related_columns_share_a_cell_and_keep_their_names():
    table, family = families()
    frame = pd.DataFrame(table).add_prefix("gene")
    frame.to_csv("genes.csv", index=False)
    retino(
        "fit", "genes.csv", "-o", "model.retino", "--shape", "3x3", "--share", "--scale", "standard"
    )
    frame[frame.columns[::-1]].to_csv("reversed.csv", index=False)
    retino("apply", "model.retino", "reversed.csv", "-o", "images.npy")
    listing = pd.read_csv(io.StringIO(retino("info", "model.retino", "--positions", "-").stdout))
    standard = (frame - frame.mean()) / frame.std(ddof=0)
    cells = listing.groupby(["row", "col"])
    assert len(cells) == 9
    for (row, col), members in cells:
        assert len(set(family[members["column"]])) == 1
        expected = standard[members["name"]].mean(axis=1)
        np.testing.assert_allclose(np.load("images.npy")[:, row, col], expected, atol=1e-9)


@pytest.mark.parametrize("shape", ["1", "1x2", "5x5", "11x13"])
def test_any_number_of_cells_can_be_shared(shape):
    table = np.c_[families()[0], np.zeros((300, 3))]
    model = fit(table, "--shape", shape, "--share", "--flip")
    assert len(np.unique(model["cells"], axis=0)) == np.prod(model["shape"])
    assert np.isfinite(apply(table)).all()
