"""Exact and approximate neighbours, against brute force."""

import numpy as np
import pytest
import retino
from helpers import fashion
from scipy.spatial.distance import cdist

METRICS = "euclidean cosine correlation cityblock chebyshev braycurtis jaccard hamming".split()


@pytest.mark.parametrize("columns", [6, 21])
@pytest.mark.parametrize("metric", METRICS)
def test_the_nearest_are_scipys(metric, columns):
    table = np.random.default_rng(0).poisson(1.2, (600, columns)) * 1000.0
    table = table[table.std(1) > 0]
    expected = cdist(*[table > 0 if metric == "jaccard" else table] * 2, metric)
    np.fill_diagonal(expected, np.inf)
    distances, indices = retino.nearest_neighbors(table, 70, metric=metric)
    np.testing.assert_allclose(distances, np.sort(expected)[:, :70], atol=1e-12)
    np.testing.assert_allclose(distances, np.take_along_axis(expected, indices, 1), atol=1e-12)


def test_approximate_neighbours_are_nearly_all_true():
    exact, _ = retino.nearest_neighbors(fashion(6000))
    found, _ = retino.nearest_neighbors(fashion(6000), approximate=True)
    assert 0.99 < np.mean(found <= exact[:, -1:]) < 1


def test_a_poor_approximation_gives_way_to_the_exact_search():
    table = np.random.default_rng(0).normal(size=(5000, 200))
    with pytest.warns(retino.RetinoWarning, match="the exact one was used"):
        found = retino.nearest_neighbors(table, approximate=True)
    np.testing.assert_array_equal(found, retino.nearest_neighbors(table))
