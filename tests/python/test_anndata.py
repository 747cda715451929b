"""Estimators that read from an AnnData and write back to it."""

import anndata
import h5py
import helpers
import numpy as np
import pytest
import retino
from sklearn.manifold import trustworthiness

pytestmark = pytest.mark.filterwarnings("ignore::retino.RetinoWarning")


@pytest.fixture
def cells():
    random = np.random.default_rng(0)
    cells = anndata.AnnData(random.random((80, 9)))
    cells.layers["counts"], cells.obsm["X_pca"] = random.random((80, 9)), random.random((80, 4))
    return cells


@pytest.mark.parametrize("name", ["UMAP", "Isomap", "ClassicalMDS", "SOM", "GridLayout"])
def test_a_part_gives_what_its_array_does(cells, name):
    kind = getattr(retino, name)
    for part, array in (
        ({"use_rep": "X_pca"}, cells.obsm["X_pca"]),
        ({"layer": "counts"}, cells.layers["counts"]),
    ):
        own, plain = kind(**part).fit(cells), kind().fit(array)
        np.testing.assert_array_equal(own.transform(cells), plain.transform(array))
        assert own.score(cells) == pytest.approx(plain.score(array))


def test_results_go_where_scanpy_looks(cells):
    umap = retino.UMAP(use_rep="X_pca").fit(cells)
    umap.annotate(cells)
    retino.SOM((4, 4), n_clusters=3).fit(cells).annotate(cells)
    np.testing.assert_array_equal(cells.obsm["X_umap"], umap.embedding_)
    expected = trustworthiness(cells.obsm["X_pca"], cells.obsm["X_umap"])
    assert cells.obs["umap_trustworthiness"].mean() == pytest.approx(expected, abs=1e-6)
    assert umap.score(cells) == pytest.approx(expected, abs=1e-6)
    assert list(cells.obs["som_cluster"].cat.categories) == ["0", "1", "2"]


def test_a_layout_scores_its_neighbours_correlation():
    table = helpers.smooth_fields(500, 5, 6)
    images = np.corrcoef(table.T).reshape(5, 6, 5, 6)
    sides = np.r_[
        np.einsum("ijij->ij", images[1:, :, :-1]).ravel(),
        np.einsum("ijij->ij", images[:, 1:, :, :-1]).ravel(),
    ]
    assert retino.GridLayout((5, 6)).fit(table).score(table) == pytest.approx(np.abs(sides).mean())


@pytest.mark.parametrize("is_old", [False, True])
def test_the_command_writes_a_copy(cells, is_old):
    cells.obs.index, cells.var.index = (
        each.index.astype(object) for each in (cells.obs, cells.var)
    )
    cells.write_h5ad("cells.h5ad")
    if is_old:
        with h5py.File("cells.h5ad", "r+") as file:
            del file["obsm"]
            file["obsm"] = cells.obsm["X_pca"].view([("X_pca", float, 4)]).ravel()
    for name in "copy.h5ad", "copy.h5ad", "points.npy":
        helpers.retino("embed", "cells.h5ad", "-o", name, "--method", "umap")
    copy = anndata.read_h5ad("copy.h5ad")
    np.testing.assert_array_equal(copy.obsm["X_umap"], np.load("points.npy"))
    np.testing.assert_array_equal(copy.obsm["X_pca"], cells.obsm["X_pca"])
    np.testing.assert_array_equal(copy.X, cells.X)
    helpers.refused("embed", "cells.h5ad", "-o", "cells.h5ad")
    assert "no AnnData" in helpers.refused("embed", "points.npy", "-o", "other.h5ad")
