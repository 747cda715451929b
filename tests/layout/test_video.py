"""Clips and handfuls of photographs, which growth by prediction places."""

import numpy as np
import pytest
from helpers import apply, exact_columns, fit, retino
from scipy.ndimage import gaussian_filter, map_coordinates, zoom

SHAPE = (20, 24)
UNPLACED = 6


def leaves(seed, side=96, channels=1):
    """Discs of all sizes that hide each other, which gives the edges and flats of a photograph."""
    random, (y, x) = np.random.default_rng(seed), np.indices((2 * side, 2 * side))
    picture = np.zeros((2 * side, 2 * side, channels))
    for radius in np.sort(4 / random.uniform(0.002, 1, 500) ** 0.5)[::-1]:
        row, col = random.uniform(0, 2 * side, 2)
        colour = random.uniform(20, 200) + random.uniform(0, 50, channels)
        slope = random.normal(0, 0.7, 2)
        inside = (y - row) ** 2 + (x - col) ** 2 < radius**2
        picture[inside] = colour + (slope[0] * (y - row) + slope[1] * (x - col))[inside, None]
    return zoom(gaussian_filter(picture, (2, 2, 0)), (0.5, 0.5, 1), order=1).clip(0, 255)


def photographs(count, channels=1, shape=SHAPE):
    corners = np.random.default_rng(0).integers(60, size=(count, 2))
    scenes = [leaves(seed, channels=channels) for seed in range(min(count, 5))]
    cuts = [scenes[i % 5][y : y + shape[0], x : x + shape[1]] for i, (y, x) in enumerate(corners)]
    return np.squeeze(cuts).round().astype(np.uint8)


def clip(shape=SHAPE, shots=4, frames=10):
    """Slow pans, with cuts between them."""
    random, cells, made = np.random.default_rng(0), np.indices(shape), []
    for shot in range(shots):
        scene, corner = leaves(shot)[..., 0], random.uniform(20, 45, 2)
        for step in np.arange(frames)[:, None] * random.normal(0, 0.2, 2):
            made.append(map_coordinates(scene, cells + (corner + step)[:, None, None], order=1))
    return np.round(made).astype(np.uint8)


def scrambled(frames, seed=0):
    """Each pixel's channels stay together."""
    order = np.random.default_rng(seed).permutation(frames.shape[1] * frames.shape[2])
    table = frames.reshape(len(frames), len(order), *frames.shape[3:])[:, order]
    return table, np.column_stack(np.unravel_index(order, frames.shape[1:3]))


def fit_frames(frames, *options, has_shape=True):
    """The model, and which pixels are right and which are sure."""
    table, truth = scrambled(frames)
    shape = ("--shape", "{}x{}".format(*frames.shape[1:3])) if has_shape else ()
    model = fit(table, *shape, *options)
    first = slice(None, None, len(model["cells"]) // len(truth))
    return model, exact_columns(model["cells"][first], truth), model["confidence"][first] >= 0.9


@pytest.mark.parametrize("seed", range(3))
def test_a_clip_is_unscrambled_where_bonds_alone_fail(seed):
    frames = clip()
    _, right, sure = fit_frames(frames, "--seed", seed)
    assert right.mean() >= 0.95 and sure.mean() > 0.8 and right[sure].all()
    assert fit_frames(frames, "--effort", "quick")[1].mean() < 0.5


@pytest.mark.parametrize(("count", "channels"), [(24, 1), (12, 3)])
def test_a_handful_of_photographs_is_enough(count, channels):
    model, right, sure = fit_frames(photographs(count, channels))
    assert right.mean() >= 0.95 and right[sure].all() and model["structure"] == "grid"
    assert np.isfinite(model["positions"]).mean() >= 0.95


@pytest.mark.heavy
def test_the_shape_of_a_clip_is_inferred():
    model, right, _ = fit_frames(clip(), has_shape=False)
    assert model["shape"] == list(SHAPE) and right.mean() >= 0.95


@pytest.mark.heavy
def test_a_clip_contradicts_a_wrong_shape():
    model = fit(scrambled(clip())[0], "--shape", "16x30")
    assert model["confidence"].max() < 0.9


@pytest.mark.heavy
def test_neither_threads_nor_kernels_nor_the_order_change_the_cells(monkeypatch):
    frames = photographs(24)
    table, truth = scrambled(frames)
    first = fit(table, "--shape", "20x24", "--threads", 1)
    monkeypatch.setenv("RETINO_KERNEL", "portable")
    other_table, other_truth = scrambled(frames, 1)
    second = fit(other_table, "--shape", "20x24", "--threads", 3)
    for name in ("cells", "confidence"):
        assert np.array_equal(
            first[name][np.lexsort(truth.T)], second[name][np.lexsort(other_truth.T)]
        )


def with_flaws(frames):
    random = np.random.default_rng(0)
    gain, offset = (
        1 + random.normal(0, 0.1, frames.shape[1:]),
        random.normal(0, 5, frames.shape[1:]),
    )
    return frames * gain + offset, gain


@pytest.mark.heavy
def test_gains_and_offsets_are_seen_through():
    flawed = with_flaws(clip(shots=5))[0]
    _, right, sure = fit_frames(flawed)
    assert right.mean() >= 0.9 and right[sure].all()


def test_a_flat_field_takes_out_gains_and_offsets():
    frames = photographs(200)
    flawed, gain = with_flaws(frames)
    model, right, sure = fit_frames(flawed, "--scale", "flat")
    assert right.mean() >= 0.9 and right[sure].mean() >= 0.99
    assert np.corrcoef(1 / model["factor"], scrambled(gain[None])[0][0])[0, 1] > 0.9
    table, clean = scrambled(flawed)[0], scrambled(frames)[0]
    images = apply(table)
    corrected = images[:, model["cells"][:, 0], model["cells"][:, 1]]
    assert np.std(corrected - clean) < 0.35 * np.std(table - clean)
    assert np.allclose(apply(images, "--inverse"), table)


def test_a_flat_field_needs_neighbours():
    np.save("table.npy", np.eye(9))
    done = retino("fit", "table.npy", "-o", "m.retino", "--scale", "flat", "--flip", status=2)
    assert "--scale flat" in done.stderr


@pytest.mark.heavy
def test_a_fixed_camera_gives_the_moving_part_and_says_what_is_lacking():
    random = np.random.default_rng(0)
    frames = np.tile(random.integers(256, size=(20, 36)).astype(float), (40, 1, 1))
    frames[:, :, 6:30] = clip()
    model, right, sure = fit_frames(frames + random.normal(0, 0.5, frames.shape))
    is_moving = np.isin(scrambled(frames)[1][:, 1], range(6, 30))
    assert right[is_moving].mean() > 0.95 and sure.any() and right[sure].all()
    assert (model["status"][~is_moving] == UNPLACED).mean() > 0.9
    assert np.isnan(model["positions"][model["status"] == UNPLACED]).all()
    assert "move the camera so that every pixel sees change" in model["stdout"]


@pytest.mark.heavy
def test_a_still_scene_is_not_placed_and_gets_advice():
    frames = leaves(0)[:20, :24, 0] + np.random.default_rng(0).normal(size=(60, *SHAPE))
    model, _, sure = fit_frames(frames)
    assert not sure.any() and "move the camera" in model["stdout"]


@pytest.mark.heavy
def test_a_handful_of_noise_is_no_grid():
    model, _, sure = fit_frames(np.random.default_rng(0).normal(size=(20, *SHAPE)))
    assert model["structure"] == "none" and not sure.any()
