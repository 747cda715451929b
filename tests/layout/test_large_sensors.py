"""Tables so wide that partners are found by descent, and the lattice in patches."""

import numpy as np
import pytest
from helpers import exact_columns, fit, peak_kib, shuffled, smooth_fields
from scipy.ndimage import gaussian_filter

SHAPE = 170, 180


def scenes(*shape, wraps=False):
    """Like photographs, they have detail at several scales."""
    noise = np.random.default_rng(0).standard_normal((200, *shape), np.float32)
    modes = ["reflect", "wrap" if wraps else "reflect"]
    fields = sum(
        size * gaussian_filter(noise, size, mode=modes, axes=(1, 2)) for size in (1, 4, 12)
    )
    return np.clip(fields * 40 + 128, 0, 255).astype(np.uint8)


@pytest.fixture(scope="module")
def frames():
    return scenes(*SHAPE)


def flatten(frames):
    return shuffled(frames.reshape(len(frames), -1), frames.shape[1:])


def test_a_large_sensor_is_exact_with_no_shape(frames):
    table, truth = flatten(frames)
    model = fit(table)
    assert sorted(model["shape"]) == list(SHAPE) and model["structure"] == "grid"
    assert exact_columns(model["cells"], truth).all()
    assert np.mean(model["confidence"] >= 0.9) > 0.98


@pytest.mark.heavy
def test_neither_threads_nor_the_order_of_columns_change_it(frames):
    table, _ = flatten(frames)
    order = np.random.default_rng(1).permutation(table.shape[1])
    first = fit(table, "--shape", "170x180", "--threads", 1)
    second = fit(table[:, order], "--shape", "170x180", "--threads", 7)
    for name in "cells", "confidence":
        np.testing.assert_array_equal(first[name][order], second[name])


@pytest.mark.heavy
@pytest.mark.parametrize("dtype", [np.uint16, np.float32])
def test_gains_signs_and_dead_pixels_do_not_matter(frames, dtype):
    random = np.random.default_rng(0)
    gain = random.integers(20, 250, SHAPE) * random.choice([-1, 1], SHAPE)
    gain[random.random(SHAPE) < 0.005] = 0
    table, truth = flatten(((frames.astype(int) - 128) * gain + 32768).astype(dtype))
    model, varies = fit(table, "--shape", "170x180"), table.std(0) > 0
    is_right = exact_columns(model["cells"][varies], truth[varies])
    assert is_right.mean() > 0.999 and is_right[model["confidence"][varies] >= 0.9].all()


@pytest.mark.heavy
def test_a_cylinder_is_not_taken_for_a_plane():
    table, _ = flatten(scenes(*SHAPE, wraps=True))
    model = fit(table)
    assert model["topology"] == "cylinder" and model["confidence"].max() < 0.9


@pytest.mark.heavy
def test_memory_goes_with_the_columns(frames):
    np.save("table.npy", flatten(frames)[0])
    assert peak_kib("fit", "table.npy", "-o", "model.retino") < 40 * 1024 + 3 * frames[0].size


@pytest.mark.heavy
def test_so_fine_a_texture_that_all_pairs_are_compared():
    table, truth = shuffled(smooth_fields(200, *SHAPE).astype(np.float32), SHAPE)
    assert exact_columns(fit(table)["cells"], truth).all()


@pytest.mark.heavy
def test_noise_makes_no_wrong_column_sure(frames):
    noise = np.random.default_rng(1).normal(0, 0.36 * frames.std(), frames.shape)
    table, truth = flatten(np.clip(frames + noise, 0, 255).astype(np.uint8))
    model = fit(table, "--shape", "170x180")
    is_right = exact_columns(model["cells"], truth)
    assert is_right.mean() > 0.9 and is_right[model["confidence"] >= 0.9].all()
