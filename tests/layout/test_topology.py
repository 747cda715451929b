"""Tables that are not one flat sheet of the given shape."""

import numpy as np
import pytest
from helpers import exact_columns, fashion, fit, hexagons, seen_at, shuffled, smooth_fields
from scipy.ndimage import gaussian_filter
from scipy.spatial.distance import pdist

SHAPE = (12, 16)


def fit_images(images, *options):
    """The model, and which columns are right and which are sure."""
    table, truth = shuffled(images.reshape(len(images), -1), images.shape[1:])
    model = fit(table, *options)
    is_right = model["cells"].shape == truth.shape and exact_columns(model["cells"], truth)
    return model, is_right, model["confidence"] >= 0.9


def images(shape=SHAPE, seed=0):
    return seen_at(np.argwhere(np.ones(shape)) / 2, 1500, seed).reshape(-1, *shape)


@pytest.mark.parametrize(
    ("shape", "wrapped", "name"),
    [((40,), [0], "ring"), (SHAPE, [1], "cylinder"), (SHAPE, [0, 1], "torus")],
)
def test_nothing_is_sure_that_rests_on_a_cut(shape, wrapped, name):
    noise = np.random.default_rng(0).normal(size=(1500, *shape))
    modes = ["wrap" if axis in wrapped else "constant" for axis in range(len(shape))]
    blurred = gaussian_filter(noise, 0.9, mode=modes, axes=range(1, noise.ndim))
    model, _, sure = fit_images(blurred, "--shape", "x".join(map(str, shape)))
    assert model["topology"] == name and not sure.any()
    assert name in model["stderr"]


def test_a_flat_sheet_has_no_topology():
    model, right, sure = fit_images(images())
    assert "topology" not in model and right.all() and sure.mean() > 0.9


@pytest.mark.parametrize("second", [(8, 9), (8, 3)])
def test_two_sensors_are_each_whole_and_only_a_main_one_is_sure(second):
    parts = [images((8, 9)).reshape(1500, -1), images(second, seed=1).reshape(1500, -1)]
    model = fit(np.hstack(parts))
    assert model["topology"] == "pieces"
    assert exact_columns(model["cells"][:72], np.argwhere(np.ones((8, 9)))).all()
    assert exact_columns(model["cells"][72:], np.argwhere(np.ones(second))).all()
    assert model["confidence"][72:].max() <= 0.5
    assert (model["confidence"][:72].max() >= 0.9) == (second == (8, 3))


def interlaced(even, odd):
    return np.where(np.arange(even.shape[1])[:, None] % 2, odd, even)


def test_the_fields_of_a_moving_scene_are_woven_together():
    scene, moves = images((22, 22)), np.random.default_rng(0).integers(7, size=(1500, 2))
    later = np.array([s[y : y + 16, x : x + 16] for s, (y, x) in zip(scene, moves, strict=True)])
    model, right, _ = fit_images(interlaced(scene[:, 3:19, 3:19], later))
    assert model["topology"] == "interlaced" and right.all()


@pytest.mark.parametrize("seed", range(3))
def test_the_halves_of_a_spectrogram_with_held_notes_are_no_fields(seed):
    times, bands = np.r_[0:8, 10:18], np.arange(16)
    in_time, in_pitch = (
        np.linalg.cholesky(likeness ** np.abs(at[:, None] - at))
        for likeness, at in ((0.8, times), (0.5, bands))
    )
    noise = np.random.default_rng(seed).normal(size=(2, 1500, 16, 16))
    passing, held = in_time @ noise @ in_pitch.T
    _, right, sure = fit_images(passing + 0.5 * held[:, :1], "--shape", "16x16")
    assert right.all() and sure.mean() > 0.8


@pytest.mark.parametrize("seed", [0, 6, 12, 16])
def test_unrelated_fields_are_named_and_not_sure(seed):
    model, _, sure = fit_images(interlaced(images((16, 16), seed), images((16, 16), seed + 1)))
    assert "interlaced frames" in model["stderr"] and not sure.any()


@pytest.mark.parametrize("seed", [0, 6, 12, 16])
@pytest.mark.parametrize("shared", [0.5, 1])
def test_fields_that_share_a_scene_are_named_and_sure_only_where_right(shared, seed):
    scene, own = images((16, 16), seed), images((16, 16), seed + 1)
    model, right, sure = fit_images(interlaced(scene, shared * scene + own))
    assert model["topology"] == "interlaced" and (right | ~sure).all()
    assert sure.any() or "interlaced frames" in model["stderr"]


@pytest.mark.heavy
def test_a_symmetric_subject_is_not_taken_for_two_grids():
    model, right, sure = fit_images(fashion(400).reshape(-1, 28, 28), "--shape", "28x28")
    assert model.get("topology") in (None, "folded") and right[sure].all()


def test_a_mirror_ghost_is_unmixed():
    scene = images()
    model, right, sure = fit_images(scene + 0.8 * scene[:, :, ::-1])
    assert model["topology"] == "mirror ghost" and right.all() and sure.mean() > 0.8
    assert "about 80%" in model["advice"]


@pytest.mark.parametrize("share", [0.3, 0.5, 1])
def test_no_ghost_makes_a_wrong_column_sure(share):
    scene = images()
    _, right, sure = fit_images(scene + share * scene[:, :, ::-1], "--shape", "12x16")
    assert right[sure].all()


@pytest.mark.parametrize("given", ["8x24", "14x14", "192"])
def test_a_better_shape_is_named(given):
    model, _, sure = fit_images(images(), "--shape", given)
    assert "try --shape 12x16" in model["stderr"] and not sure.any()
    assert "x".join(map(str, model["shape"])) == given


def test_squares_are_named_where_hexagons_were_asked_for():
    model, _, sure = fit_images(images(), "--hex")
    assert "without --hex" in model["advice"] and not sure.any()


@pytest.mark.parametrize("shape", [(6, 7), (12, 14)])
def test_hexagons_are_inferred(shape):
    places = hexagons(*shape)
    model = fit(seen_at(places))
    assert model["lattice"] == "hexagonal"
    row, col = model["cells"].T
    found = np.column_stack([row * np.sqrt(0.75), col + row % 2 / 2])
    np.testing.assert_allclose(pdist(found), pdist(places), atol=1e-9)


@pytest.mark.parametrize("rate", [0.005, 0.03])
@pytest.mark.parametrize("kind", ["counts", "signed"])
def test_independent_sparse_columns_are_noise(rate, kind):
    random = np.random.default_rng(0)
    size = 1 if kind == "counts" else random.standard_t(3, (1000, 200))
    model = fit((random.random((1000, 200)) < rate) * size * 1.0)
    assert (model["status"] == 0).mean() < 0.02 and model["structure"] == "none"


def test_related_sparse_columns_are_laid_out():
    fields = smooth_fields(4000, 8, 9, sigma=1.5)
    model, right, _ = fit_images((fields > 2 * fields.std()).reshape(-1, 8, 9).astype("u1"))
    assert (model["status"] == 0).all() and right.mean() > 0.9


def test_a_column_that_follows_lively_ones_is_no_coincidence():
    """One patch of a short table rests but for an event, which fades towards its neighbours."""
    table = smooth_fields(40, 8, 9, sigma=1.5).reshape(-1, 8, 9)
    row, col = np.mgrid[:8, :9]
    table[7] += 6 * table.std() * np.exp(-((row - 4) ** 2 + (col - 4) ** 2) / 9)
    table[10:, 3:6, 3:6] *= 0.4
    assert (fit(table.reshape(40, -1))["status"] == 0).all()
