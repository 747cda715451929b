"""Each method against scikit-learn, SciPy or DSDP."""

import dsdp
import numpy as np
import pytest
from helpers import apply, assert_same_axes, embed, fashion
from scipy.optimize import isotonic_regression, minimize
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr
from sklearn import manifold
from sklearn.datasets import make_swiss_roll
from sklearn.decomposition import PCA
from sklearn.isotonic import IsotonicRegression

ROLL = make_swiss_roll(700, random_state=1)[0]
NEW = make_swiss_roll(40, random_state=2)[0]


def assert_matches(model, reference, table, new, tolerance=1e-4):
    expected = np.vstack([reference.fit_transform(table), reference.transform(new)])
    assert_same_axes(np.vstack([model["points"], apply(new)]), expected, tolerance)


@pytest.mark.parametrize(("rows", "dims"), [(400, 3), (30, 12)])
def test_classical_scaling_is_pca(rows, dims):
    table, new = fashion(rows), fashion()[-20:]
    model = embed(table, "--method", "mds", "--dims", dims)
    assert_matches(model, PCA(dims, svd_solver="full"), table, new, 1e-8)
    given = embed(squareform(pdist(table)), "--method", "mds", "--dims", dims, "--distances")
    assert_same_axes(given["points"], model["points"])
    np.testing.assert_allclose(given["eigenvalues"][:dims], model["eigenvalues"][:dims], 1e-5)


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "correlation", "manhattan"])
@pytest.mark.parametrize("width", [5, 60])
def test_isomap_with_each_metric(metric, width):
    random = np.random.default_rng(0)
    table = random.normal(size=(330, 4)) * [4, 2, 1, 0.5] @ random.normal(size=(4, width)) + 3
    model = embed(table[:300], "--metric", metric, "--dims", 3)
    reference = manifold.Isomap(n_neighbors=10, n_components=3, metric=metric)
    assert_matches(model, reference, table[:300], table[300:])


def test_isomap_by_neighbours_and_by_radius():
    model = embed(ROLL, "--neighbors", 7)
    assert_matches(model, manifold.Isomap(n_neighbors=7), ROLL, NEW)

    assert_matches(
        embed(ROLL, "--radius", 5), manifold.Isomap(n_neighbors=None, radius=5), ROLL, NEW
    )


def test_far_tight_clusters_get_exact_neighbours():
    random = np.random.default_rng(0)
    table = random.normal(size=(200, 30)) + np.repeat([0, 1e5], 100)[:, None]
    edges = {tuple(edge) for edge in embed(table, "--neighbors", 4)["edges"]}
    nearest = squareform(pdist(table)).argsort(1)[:, 1:5]
    assert {(min(i, j), max(i, j)) for i in range(200) for j in nearest[i]} <= edges


@pytest.mark.parametrize("rows", [1500, 31000])
def test_landmarks_unroll_too(rows):
    table, along = make_swiss_roll(rows, random_state=0)
    points = embed(table, "--landmarks", 40)["points"]
    length = (along * np.hypot(1, along) + np.arcsinh(along)) / 2
    assert procrustes(points, np.c_[length, table[:, 1]])[2] < 0.003
    np.testing.assert_allclose(apply(table[:50] + 1e-6), points[:50], atol=1e-3)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.heavy
def test_pruning_unrolls_a_roll_that_noise_short_circuits(seed):
    table, along = make_swiss_roll(1500, noise=0.8, random_state=seed)
    assert abs(spearmanr(embed(table)["points"][:, 0], along)[0]) < 0.9
    assert abs(spearmanr(embed(table, "--prune")["points"][:, 0], along)[0]) > 0.98


def test_a_clean_roll_unrolls_with_nothing_pruned():
    table, along = make_swiss_roll(1500, random_state=0)
    model = embed(table, "--prune")
    assert abs(spearmanr(model["points"][:, 0], along)[0]) > 0.99
    assert (model["pruned_edges"], model["dimension"]) == (0, 2)


@pytest.mark.parametrize("variant", ["standard", "modified", "ltsa"])
def test_lle_from_rows_and_from_distances(variant):
    table = ROLL if variant == "standard" else make_swiss_roll(500, noise=0.05, random_state=3)[0]
    options = ("--method", "lle", "--variant", variant, "--neighbors", 12)
    reference = manifold.LocallyLinearEmbedding(
        n_neighbors=12, method=variant, eigen_solver="dense"
    )
    model = embed(table, *options)
    assert_matches(model, reference, table, NEW, 1e-3)
    assert model["reconstruction_error"] == pytest.approx(reference.reconstruction_error_, 1e-3)
    given = embed(squareform(pdist(table)), *options, "--distances")
    assert_same_axes(given["points"], model["points"], 1e-3)


def test_lle_in_many_dimensions():
    table = fashion(600)
    reference = manifold.LocallyLinearEmbedding(n_neighbors=10, eigen_solver="dense")
    assert_matches(embed(table, "--method", "lle"), reference, table / 1, fashion()[-9:] / 1)


@pytest.mark.parametrize("equal", [False, True])
def test_mvu_reaches_dsdps_objective(equal):
    random = np.random.default_rng(0)
    table = np.c_[make_swiss_roll(120, random_state=0)[0], random.normal(0, 0.7, (120, 8))]
    expected = dsdp.write_program(table, 5, equal) * dsdp.solve_program()
    constraints = "equal" if equal else "at-most"
    model = embed(table, "--method", "mvu", "--neighbors", 5, "--constraints", constraints)
    assert model["objective"] == pytest.approx(expected, 1e-3)
    assert model["stopped"] == "converged" and model["constraint_violation"] < 1e-3
    np.testing.assert_allclose((model["points"] ** 2).sum(0), model["eigenvalues"][:2])


def test_stress_takes_scikit_learns_steps():
    start = np.random.default_rng(0).normal(size=(300, 2))
    np.save("start.npy", start)
    model = embed(ROLL[:300], "--method", "stress", "--start", "start.npy")
    expected, _, steps = manifold.smacof(
        squareform(pdist(ROLL[:300])), init=start, n_init=1, return_n_iter=True
    )
    np.testing.assert_allclose(model["points"], expected, atol=1e-6)
    assert model["iterations"] == steps


def stress_of(points, targets, weights):
    return (weights * (pdist(points) - targets) ** 2).sum() / (weights * targets**2).sum()


@pytest.mark.parametrize(("kind", "power"), [("metric", 0), ("sammon", 1), ("relative", 2)])
def test_weighted_stress_ends_at_a_minimum(kind, power):
    random = np.random.default_rng(0)
    targets = pdist(ROLL[:30])
    given, is_known = random.uniform(size=435), random.uniform(size=435) > 0.2
    np.save("weights.npy", squareform(given))
    model = embed(
        squareform(np.where(is_known, targets, np.nan)),
        *("--distances", "--method", "stress", "--stress", kind, "--weights", "weights.npy"),
        *("--tolerance", 1e-12, "--iterations", 5000),
    )
    weights = given * is_known / targets**power
    assert model["stress"] == pytest.approx(stress_of(model["points"], targets, weights))
    polished = minimize(
        lambda x: stress_of(x.reshape(-1, 2), targets, weights), model["points"].ravel()
    )
    assert polished.fun == pytest.approx(model["stress"], 1e-6)


def test_nonmetric_stress_sees_through_a_monotone_distortion():
    truth = np.random.default_rng(0).uniform(size=(60, 2))
    given = pdist(truth) ** 3
    model = embed(squareform(given), "--distances", "--method", "stress", "--stress", "nonmetric")
    assert procrustes(model["points"], truth)[2] < 0.002
    ordered = pdist(model["points"])[given.argsort()]
    fitted = isotonic_regression(ordered).x
    fitted *= np.linalg.norm(given) / np.linalg.norm(fitted)
    assert model["stress"] == pytest.approx(((ordered - fitted) ** 2).sum() / (given**2).sum())


def test_stress_places_a_new_row_of_a_flat_table_exactly():
    table = np.random.default_rng(0).normal(size=(60, 2)) @ [[1, 2, 0], [0, 1, 1]]
    points = embed(table[:50], "--method", "stress")["points"]
    np.testing.assert_allclose(
        pdist(np.vstack([points, apply(table[50:])])), pdist(table), atol=1e-4
    )


def test_nonmetric_stress_with_ties_and_weights_over_many_parts():
    table = np.random.default_rng(0).integers(0, 6, (420, 4))
    weights = np.random.default_rng(1).integers(0, 3, 420 * 419 // 2)
    np.save("weights.npy", squareform(weights))
    options = ("--stress", "nonmetric", "--weights", "weights.npy", "--iterations", 5, "--dims", 3)
    model = embed(table, "--method", "stress", "--metric", "manhattan", "--ties", "kept", *options)
    given, found = pdist(table, "cityblock"), pdist(model["points"])
    fitted = IsotonicRegression(out_of_bounds="clip").fit(given, found, weights).predict(given)
    fitted *= np.sqrt((weights @ given**2) / (weights @ fitted**2))
    assert model["stress"] == pytest.approx(weights @ (found - fitted) ** 2 / (weights @ given**2))


@pytest.mark.heavy
@pytest.mark.parametrize("method", ["lle", "spectral"])
def test_real_rows_whose_factor_would_fill_in(method):
    table = PCA(30, svd_solver="covariance_eigh").fit_transform(fashion(3500).astype(float))
    reference = (
        manifold.LocallyLinearEmbedding(n_neighbors=10, random_state=0)
        if method == "lle"
        else manifold.SpectralEmbedding(n_neighbors=11, random_state=0)
    )
    points = embed(table, "--method", method)["points"]
    assert_same_axes(points, reference.fit_transform(table), 1e-3)


def test_a_spectral_embedding_places_rows_by_their_affinities():
    kernel = np.exp(-0.05 * squareform(pdist(ROLL, "sqeuclidean"))) - np.eye(len(ROLL))
    model = embed(kernel, "--method", "spectral", "--affinity", "given")
    assert_same_axes(model["points"], manifold.spectral_embedding(kernel, n_components=2), 1e-7)
    assert_same_axes(apply(kernel), model["points"], 1e-7)
    rbf = embed(ROLL, "--method", "spectral", "--affinity", "rbf", "--gamma", 0.05)["points"]
    assert_same_axes(rbf, model["points"], 1e-7)
    assert_same_axes(apply(ROLL + 1e-3), rbf, 0.05)


def test_quality_figures():
    model = embed(ROLL, "--method", "mds")
    given, embedded = pdist(ROLL), pdist(model["points"])
    assert model["trustworthiness"] == pytest.approx(
        manifold.trustworthiness(ROLL, model["points"])
    )
    assert model["residual_variance"] == pytest.approx(1 - np.corrcoef(given, embedded)[0, 1] ** 2)
    assert model["stress"] == pytest.approx(stress_of(model["points"], given, 1))
