"""The published algorithm against scikit-learn, and against its own recipe in NumPy."""

import numpy as np
import pytest
from helpers import apply, assert_same_axes, embed, fashion, fit, shuffled, smooth_fields
from scipy.spatial.distance import cdist
from sklearn.manifold import Isomap


def reference_embedding(table, neighbors=4, delta=0.15):
    kept = table.std(0) >= delta * table.std(0).max()
    distances = np.sqrt(np.abs(np.log(np.abs(np.corrcoef(table[:, kept].T)))))
    isomap = Isomap(n_neighbors=neighbors, metric="precomputed", eigen_solver="dense")
    return kept, isomap.fit_transform(distances)


@pytest.mark.parametrize(("neighbors", "delta"), [(4, 0.15), (9, 0.5)])
def test_positions_equal_scikit_learns(neighbors, delta):
    table = fashion(2000)
    model = fit(table, "--method", "isomap", "--neighbors", neighbors, "--delta", delta)
    kept, expected = reference_embedding(table, neighbors, delta)
    np.testing.assert_array_equal(model["status"] == 0, kept)
    assert np.isnan(model["positions"][~kept]).all()
    assert_same_axes(model["positions"][kept, ::-1], expected)
    np.testing.assert_allclose(model["eigenvalues"][:2], (expected**2).sum(0), rtol=1e-5)


@pytest.mark.filterwarnings("ignore")
def test_pieces_are_bridged_with_a_warning():
    table = np.hstack([smooth_fields(500, 5, side, seed=side) for side in (4, 6, 7)])
    model = fit(table, "--method", "isomap")
    assert "3 pieces, of 35, 30 and 20 columns" in model["stderr"]
    assert_same_axes(model["positions"][:, ::-1], reference_embedding(table)[1])


def test_many_pieces_are_bridged_too():
    table = np.hstack([smooth_fields(300, 2, seed=seed, sigma=2) for seed in range(80)])
    model = fit(table, "--method", "isomap", "--neighbors", 1)
    assert "80 pieces" in model["stderr"]
    assert np.isfinite(model["positions"]).all()


@pytest.mark.parametrize("method", ["lle", "mvu", "mds", "stress"])
def test_other_embeddings_equal_embed_on_the_same_distances(method):
    table = smooth_fields(2000, 7, 10, sigma=2)
    model = fit(table, "--method", method, "--neighbors", 8)
    distances = np.sqrt(np.abs(np.log(np.abs(np.corrcoef(table.T)))))
    expected = embed(distances, "--distances", "--method", method, "--neighbors", 8)["points"]
    assert_same_axes(model["positions"][:, ::-1], expected, 0.01)


def test_fewer_columns_than_neighbours_gets_a_note():
    assert "2 neighbours, not 4" in fit(smooth_fields(50, 3), "--method", "isomap")["stderr"]


def unit_range(points):
    return (points - points.min(0)) / np.ptp(points, axis=0)


def test_the_axes_follow_the_paper():
    model = fit(smooth_fields(900, 10, 13), "--method", "isomap", "--shape", "20x20")
    points = model["positions"]
    a, b = np.unravel_index(cdist(points, points, "cityblock").argmax(), (130, 130))
    along = points[a] - points[b]
    square = unit_range(points @ np.array([along, [-along[1], along[0]]]).T)
    expected = 19 * unit_range(square @ np.array([[1, 1], [-1, 1]]))
    places = model["places"]
    np.testing.assert_allclose(cdist(places, places), cdist(expected, expected), atol=1e-9)


@pytest.mark.parametrize("shape", [(10, 16), (16, 10)])
def test_the_long_side_of_the_data_gets_the_long_side_of_the_image(shape):
    table, truth = shuffled(smooth_fields(1500, *shape), shape)
    places = fit(table, "--method", "isomap", "--shape", "{}x{}".format(*shape))["places"]
    for axis in range(2):
        assert abs(np.corrcoef(places[:, axis], truth[:, axis])[0, 1]) > 0.8


def reference_rendering(table, places, shape, gamma, radius):
    weights = []
    for distances in cdist(list(np.ndindex(shape)), places, "cityblock"):
        reach = radius
        while not (distances < reach).any():
            reach += 1
        weights.append(np.exp(-gamma * distances) * (distances < reach))
    weights /= np.sum(weights, 1, keepdims=True)
    return (table @ weights.T).reshape(-1, *shape)


@pytest.mark.parametrize(("gamma", "radius"), [(3, 2), (0.5, 1)])
def test_smooth_rendering_follows_the_paper(gamma, radius):
    table = smooth_fields(300, 8, 8)
    options = () if gamma == 3 else ("--gamma", gamma, "--radius", radius)
    places = fit(table, "--method", "isomap", *options)["places"]
    expected = reference_rendering(table, places, (8, 8), gamma, radius)
    np.testing.assert_allclose(apply(table), expected, atol=1e-12)


def test_a_grid_renders_smoothly_at_any_size():
    table = smooth_fields(300, 5, 9)
    places = fit(table, "--shape", "5x9")["cells"] * [20 / 4, 12 / 8]
    expected = reference_rendering(table, places, (21, 13), 3, 2)
    images = apply(table, "--render", "smooth", "--shape", "21x13")
    np.testing.assert_allclose(images, expected, atol=1e-12)
