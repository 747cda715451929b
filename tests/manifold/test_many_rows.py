"""What the defaults do where the exact ways would not serve, and the solvers of large graphs."""

import numpy as np
import pytest
import retino
from helpers import fashion
from scipy import sparse
from scipy.linalg import subspace_angles
from scipy.sparse.linalg import eigsh
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr
from sklearn.datasets import make_swiss_roll
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness
from sklearn.manifold._locally_linear import barycenter_kneighbors_graph

pytestmark = pytest.mark.heavy


def roll(rows, columns=12):
    points, along = make_swiss_roll(rows, random_state=0)
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(columns, 3)))[0]
    return points @ turn.T, along


def notes_of(estimator, table):
    with pytest.warns(retino.RetinoWarning) as caught:
        estimator.fit(table)
    return " ".join(str(each.message) for each in caught)


def test_isomap_moves_to_approximations_and_says_what_they_cost():
    table, along = roll(21_000)
    isomap = retino.Isomap(n_neighbors=10)
    notes = notes_of(isomap, table)
    assert "searched approximately, which found 99." in notes or "found 100.0%" in notes
    assert "from 500 landmarks" in notes
    assert abs(spearmanr(isomap.embedding_[:, 0], along).statistic) > 0.9999
    np.testing.assert_array_equal(isomap.transform(table[:300]), isomap.embedding_[:300])
    moved = isomap.transform(table[:300] + 1e-3)
    np.testing.assert_allclose(moved, isomap.embedding_[:300], atol=0.3)
    np.testing.assert_array_equal(isomap.transform(table[:7] + 1e-3), moved[:7])


def test_exact_forbids_them():
    facts = (
        retino.Isomap(n_neighbors=10, exact=True, landmarks=20).fit(roll(21_000)[0]).model_.facts
    )
    assert "neighbor_recall" not in facts
    with pytest.raises(MemoryError, match="landmarks"):
        retino.Isomap(exact=True).fit(np.random.default_rng(0).random((2_000_000, 2)))


def test_the_error_of_landmarks_is_estimated():
    table = fashion(2000)
    exact = pdist(retino.Isomap(n_neighbors=10).fit_transform(table))
    fits = [
        retino.Isomap(n_neighbors=10, landmarks=200, random_state=seed).fit(table)
        for seed in range(4)
    ]
    true = np.mean(
        [np.linalg.norm(pdist(fit.embedding_) - exact) for fit in fits]
    ) / np.linalg.norm(exact)
    assert np.mean([fit.model_.facts["landmark_error"] for fit in fits]) == pytest.approx(
        true, rel=0.5
    )


@pytest.mark.parametrize("kind", [retino.LocallyLinearEmbedding, retino.SpectralEmbedding])
def test_eigenmaps_fit_a_sample_and_place_the_rest(kind):
    table, along = roll(110_000, 3)
    fit = kind(n_neighbors=10, n_components=1)
    assert "a sample of 100000 rows and placed the other 10000" in notes_of(fit, table)
    assert abs(spearmanr(fit.embedding_[:, 0], along).statistic) > 0.99
    np.testing.assert_allclose(fit.transform(table[:500]), fit.embedding_[:500], atol=1e-12)


def test_large_pieces_are_bridged_near_their_closest_points():
    points = np.random.default_rng(0).random((24_000, 2))
    points[::2, 0] += 2
    isomap = retino.Isomap(n_neighbors=12, landmarks=20)
    assert "2 pieces" in notes_of(isomap, points)
    assert 1 < isomap.model_["edge_lengths"].max() * isomap.model_.facts["unit"] < 1.005


@pytest.mark.parametrize("kind", [retino.MVU(), retino.MDS(init="classical_mds")])
def test_methods_that_do_not_scale_refuse_at_once(kind):
    with pytest.raises(ValueError, match=r"takes at most \d+; use .*isomap"):
        kind.fit(np.zeros((70_000, 2)))


@pytest.mark.parametrize(("neighbours", "dims"), [(10, 2), (12, 5), (5, 2)])
def test_lle_of_real_rows_has_the_lowest_eigenvectors(neighbours, dims):
    table = PCA(30, svd_solver="covariance_eigh").fit_transform(fashion(3000).astype(float))
    rest = sparse.eye_array(3000) - barycenter_kneighbors_graph(table, neighbours)
    values, vectors = eigsh((rest.T @ rest).tocsc(), dims + 1, sigma=-1e-10)
    lle = retino.LocallyLinearEmbedding(n_neighbors=neighbours, n_components=dims).fit(table)
    assert lle.reconstruction_error_ == pytest.approx(values.sum(), rel=1e-4, abs=1e-12)
    if values[-1] > 1e-10:
        assert subspace_angles(lle.embedding_, vectors).max() < 1e-3


def test_quality_from_sampled_ranks_is_within_its_bound():
    table = fashion(4000).astype(float)
    pca = retino.ClassicalMDS().fit(table)
    assert pca.trustworthiness_ == pytest.approx(trustworthiness(table, pca.embedding_), abs=0.002)
    assert pca.continuity_ == pytest.approx(trustworthiness(pca.embedding_, table), abs=0.002)
    shape = spearmanr(pdist(table[:1000]), pdist(pca.embedding_[:1000])).statistic
    assert pca.distance_correlation_ == pytest.approx(shape, abs=0.02)
    assert pca.row_trustworthiness_.mean() == pytest.approx(pca.trustworthiness_)
