"""`plot` on matplotlib's axes, and what it colours by."""

import anndata
import numpy as np
import pandas as pd
import pytest
import retino
from helpers import smooth_fields
from matplotlib.figure import Figure
from scipy import sparse

VALUES = np.random.default_rng(0).normal(size=(120, 3))
FRAME = pd.DataFrame(VALUES, columns=["gdp", "life", "$5 to $9"])
REGIONS = [f"region {row % 20}" for row in range(120)]


@pytest.fixture
def ax():
    return Figure().subplots()


def legend_of(ax):
    legend = ax.get_legend()
    pairs = zip(legend.get_texts(), legend.legend_handles, strict=True)
    return {text.get_text(): tuple(dot.get_color()) for text, dot in pairs}


def test_an_embedding_is_drawn_at_its_coordinates_in_the_colours_of_a_text_column(ax):
    mds = retino.ClassicalMDS().fit(FRAME)
    assert mds.plot(ax=ax, data=FRAME.assign(region=REGIONS), color="region", title="Lands") is ax
    (dots,) = ax.collections
    np.testing.assert_array_equal(dots.get_offsets(), mds.embedding_)
    colors = legend_of(ax)
    assert len(set(colors.values())) == 20 and ax.get_title() == "Lands"
    np.testing.assert_array_equal(dots.get_facecolor()[:, :3], [colors[name] for name in REGIONS])


@pytest.mark.parametrize(
    "given", [{"color": "life"}, {"color": VALUES[:, 1]}, {"color": "life", "data": FRAME}]
)
def test_numbers_get_a_colour_bar(ax, given):
    retino.ClassicalMDS(scale="standard").fit(FRAME).plot(ax=ax, **given)
    np.testing.assert_allclose(ax.collections[0].get_array(), VALUES[:, 1], atol=1e-6)
    assert ax.collections[0].colorbar and not ax.get_legend()


def test_a_gene_colours_cells_that_were_fitted_by_their_components(ax):
    cells = anndata.AnnData(sparse.csr_matrix(VALUES), obsm={"X_pca": VALUES[:, :2]})
    cells.var_names = pd.Index(["CD3", "CD4", "CD8"], object)
    retino.ClassicalMDS(use_rep="X_pca").fit(cells).plot(ax=ax, data=cells, color="CD8")
    np.testing.assert_allclose(ax.collections[0].get_array(), VALUES[:, 2], atol=1e-6)
    with pytest.raises(ValueError, match="no column or label 'CD9'"):
        retino.SOM(use_rep="X_pca").fit(cells).plot(data=cells, color="CD9")


def test_a_map_shows_a_column_or_the_mean_of_numbers(ax):
    som = retino.SOM((3, 4), hex=True).fit(FRAME)
    som.plot(ax=ax, color="gdp")
    np.testing.assert_allclose(
        ax.collections[0].get_array(), som.codebook_[..., 0].ravel(), atol=1e-6
    )
    other = som.plot(ax=Figure().subplots(), data=FRAME, color=VALUES[:, 0] ** 2)
    means = pd.Series(VALUES[:, 0] ** 2).groupby(som.predict(FRAME)).mean().reindex(range(12))
    np.testing.assert_allclose(other.collections[0].get_array().filled(np.nan), means, atol=1e-6)


def test_a_class_has_one_colour_in_every_figure():
    def colors(estimator, classes):
        return legend_of(
            estimator.fit(FRAME).plot(ax=Figure().subplots(), data=FRAME, color=classes)
        )

    assert colors(retino.SOM((2, 2)), REGIONS) == colors(retino.ClassicalMDS(), REGIONS)
    digits = np.arange(120) % 10
    assert colors(retino.SOM(), digits)["7"] == colors(retino.SOM(), digits.clip(5))["7"]


def test_a_layout_is_drawn_as_cells_and_several_panels_as_a_picture(ax):
    layout = retino.GridLayout((4, 5)).fit(smooth_fields(300, 4, 5))
    layout.plot(ax=ax, figure="confidence")
    middles = [path.vertices[:4].mean(0) for path in ax.collections[0].get_paths()]
    np.testing.assert_allclose(middles, layout.cells_[:, ::-1])
    assert ax.yaxis_inverted()
    assert layout.plot(ax=Figure().subplots(), figure="spectrum").images
    with pytest.raises(ValueError, match="matplotlib sets the size"):
        layout.plot("a.png", ax=ax)
