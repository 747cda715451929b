"""Sensors with several kinds of pixel."""

import numpy as np
import pytest
from helpers import exact_columns, fit, shuffled
from scipy.ndimage import gaussian_filter


def scenes(shape, rows=800, seed=0, width=1.2):
    noise = np.random.default_rng(seed).normal(size=(rows, shape[0] + 8, shape[1] + 8))
    smooth = gaussian_filter(noise, (0, width, width))[:, 4:-4, 4:-4]
    return smooth / smooth.std()


def in_colour(shape, tint, rows=800):
    """Brightness has fine detail, and colour only broad areas."""
    tints = [scenes(shape, rows, seed, width=8) for seed in (1, 2, 3)]
    return scenes(shape, rows)[..., None] + tint * np.stack(tints, -1)


def fit_mosaic(images):
    table, truth = shuffled(images.reshape(len(images), -1), images.shape[1:])
    model = fit(table, "--shape", "{}x{}".format(*images.shape[1:]))
    right, sure = exact_columns(model["cells"], truth), model["confidence"] >= 0.9
    assert model["topology"] == "chessboard"
    assert right.mean() >= 0.9 and sure.mean() > 0.8 and right[sure].all()


@pytest.mark.parametrize("shape", [(22, 26), (23, 25)])
def test_a_bayer_mosaic(shape):
    row, col = np.indices(shape)
    fit_mosaic(in_colour(shape, 0.7)[:, row, col, row % 2 + col % 2])


@pytest.mark.parametrize("shape", [(22, 26), (21, 26), (23, 25)])
def test_halves_that_are_refreshed_in_turn(shape):
    now, (row, col) = scenes(shape), np.indices(shape)
    fit_mosaic(np.where((row + col) % 2, now, 0.7 * now + 0.7 * scenes(shape, seed=1)))


def colour_order_is_kept(model, truth):
    return len(set(zip(model["channel"], truth, strict=True))) == 3


@pytest.mark.heavy
def test_colours_are_grouped_where_each_is_most_like_its_own_far_around():
    images = in_colour((32, 32), 3, rows=400)
    table, truth = shuffled(images.reshape(400, -1), (32, 32, 3))
    model = fit(table, "--shape", "32x32", "--channels", 3)
    assert exact_columns(model["cells"], truth[:, :2]).all()
    assert colour_order_is_kept(model, truth[:, 2])


@pytest.mark.parametrize("options", [(), ("--channels", 3)])
def test_channels_that_are_kept_together_keep_their_order(options):
    order = np.random.default_rng(0).permutation(120)
    table = in_colour((10, 12), 0.5).reshape(800, 120, 3)[:, order]
    model = fit(table.reshape(800, -1) if options else table, "--shape", "10x12", *options)
    assert exact_columns(model["cells"][::3], np.argwhere(np.ones((10, 12)))[order]).all()
    assert np.array_equal(model["channel"], np.arange(360) % 3)


@pytest.mark.parametrize("form", ["planes", "shuffled in three axes"])
def test_columns_in_a_row_are_not_taken_for_a_pixel_unless_they_are_one(form):
    table, truth = shuffled(in_colour((10, 12), 0.5).reshape(800, -1), (10, 12, 3))
    if form == "planes":
        order = np.lexsort(truth[:, [1, 0, 2]].T)
        table, truth = table[:, order], truth[order]
    else:
        table = table.reshape(800, 10, 12, 3)
    model = fit(table, "--shape", "10x12", "--channels", 3)
    assert exact_columns(model["cells"], truth[:, :2]).all()
    assert colour_order_is_kept(model, truth[:, 2])
