"""AnnData, mixed frames, and the way from a network's saliency back to names."""

import pickle
import re
import warnings

import anndata
import numpy as np
import pandas as pd
import pytest
import retino
import sklearn
from PIL import Image
from retino import GridLayout, RetinoWarning
from scipy import sparse

GENES = [f"gene{number}" for number in range(60)]


@pytest.fixture(scope="module")
def cells():
    random = np.random.default_rng(0)
    kind = np.arange(240) % 3
    level = (kind[:, None] == np.arange(60) // 20) * 2.0 + random.normal(size=(240, 60)) / 3
    counts = random.poisson(np.exp(level - 0.5)).astype(np.float32)
    obs = pd.DataFrame({"kind": pd.Categorical.from_codes(kind, ["B", "NK", "T"])})
    obs.index = [f"cell{row}" for row in range(240)]
    layers = {"counts": sparse.csc_matrix(counts)}
    return anndata.AnnData(np.log1p(counts), obs, pd.DataFrame(index=GENES), layers=layers)


@pytest.fixture(scope="module")
def layout(cells):
    return GridLayout((6, 10)).fit(cells)


def svg_words(figure):
    return re.findall(r">([^<]+)</text>", figure.content.decode())


def test_anndata_gives_its_matrix_and_its_names(cells, layout):
    assert list(layout.feature_names_in_) == GENES
    assert (layout.transform(cells[:, ::-1])[:, *layout.cells_.T] == cells.X).all()
    assert retino.Isomap(n_neighbors=90).fit_transform(cells).shape == (240, 2)


def test_a_layer_is_chosen_and_several_are_channels(cells):
    counts = cells.layers["counts"].toarray()
    both = GridLayout(layer=["counts", "X"], data_format="channels_first").fit(cells)
    images = both.transform(cells)
    assert (images[:, :, *both.cells_.T] == np.stack([counts, cells.X], 1)).all()
    assert (both.inverse_transform(images) == counts).all()
    plain = GridLayout(data_format="channels_first").fit(counts)
    assert (plain.transform_stack([counts, cells.X]) == images).all()
    with pytest.raises(ValueError, match=r"no layer 'raw', only \['X', 'counts'\]"):
        GridLayout(layer="raw").fit(cells)
    with pytest.raises(ValueError, match="layer goes with an AnnData"):
        GridLayout(layer="counts").fit(counts)


def test_the_raw_matrix_has_genes_of_its_own(cells):
    subset = cells.copy()
    subset.raw = cells
    assert list(GridLayout(layer="raw").fit(subset[:, :30]).feature_names_in_) == GENES


def test_a_sparse_matrix_takes_names_and_a_later_batch_may_lack_some(cells):
    counts = cells.layers["counts"]
    layout = GridLayout().fit(counts, feature_names=cells.var_names)
    later = {"X": counts[:, 5:].astype(np.int32), "feature_names": GENES[5:]}
    with pytest.raises(ValueError, match=r"lacks 5 of the 60 .* fill stands in"):
        layout.transform(**later)
    with pytest.warns(RetinoWarning, match="lacks 5"):
        images = layout.set_params(fill="mean").transform(**later)
    wanted = np.where(np.arange(60) < 5, counts.toarray().mean(0), counts.toarray())
    np.testing.assert_allclose(images[:, *layout.cells_.T], wanted, rtol=1e-5)


def test_a_mixed_frame_gets_a_column_for_each_category(cells):
    frame = cells.to_df().assign(kind=cells.obs["kind"], site=np.resize(["a", None], 240))
    with pytest.raises(ValueError, match="categories"):
        GridLayout().fit(frame)
    fitted = GridLayout(categories=True).fit(frame)
    fitted.save("mixed.retino")
    wanted = pd.get_dummies(frame, prefix_sep="=")
    assert list(fitted.feature_names_in_) == list(wanted.columns)
    for layout in fitted, retino.load("mixed.retino"):
        images = layout.transform(frame.iloc[:, ::-1])
        assert (images[:, *layout.cells_.T] == wanted.to_numpy(np.float32)).all()
    assert GridLayout(categories=["kind"]).fit(cells).n_features_in_ == 63
    with pytest.raises(ValueError, match="sees all rows"):
        GridLayout(categories=True).partial_fit(frame)


def test_the_image_size_holds_for_every_form(cells):
    layout = GridLayout(image_size=32, rgb=True, data_format="channels_first").fit(cells)
    images = layout.transform(cells)
    assert images.shape == (240, 3, 32, 32) and layout.shape_ != (32, 32)
    assert (layout.inverse_transform(images) == cells.X).all()
    flat = layout.set_params(rgb=False, module_channels=True, data_format="flat").transform(cells)
    assert flat.shape[1] == len(layout.get_feature_names_out()) == 32 * 32 * 3
    with pytest.warns(RetinoWarning, match="leave out shape and draw them with image_size 48x48"):
        GridLayout((48, 48), effort="quick").fit(cells)


def test_modules_are_listed_by_name(layout):
    found = sorted(map(sorted, layout.module_columns()))
    assert found == sorted(sorted(GENES[start : start + 20]) for start in (0, 20, 40))


def test_scores_per_class_find_each_class_its_genes(cells, layout):
    images = layout.transform(cells)
    coarse = images.reshape(-1, 3, 2, 5, 2).mean((2, 4))
    scores = layout.column_scores(coarse, cells.obs["kind"])
    for number, kind in enumerate(["B", "NK", "T"]):
        assert set(list(scores[kind])[:8]) <= set(GENES[20 * number : 20 * number + 20])
    assert layout.column_scores(coarse[:, None]) == layout.column_scores(coarse[..., None])
    assert layout.column_scores(coarse[0]) == layout.column_scores(coarse[:1])


def test_a_repeated_name_keeps_every_score(cells):
    layout = GridLayout().fit(cells.X, feature_names=["twice", "twice", *GENES[2:]])
    saliency = np.zeros(layout.shape_)
    saliency[*layout.cells_[:2].T] = 1, 2
    with pytest.warns(RetinoWarning, match="share a name"):
        scores = layout.column_scores(saliency)
    assert list(scores.items())[:2] == [("twice", 2), ("twice (column 0)", 1)]
    assert len(scores) == 60


def test_images_are_saved_by_class(cells, layout, tmp_path):
    layout.save_images(cells, tmp_path / "train", "kind")
    index = pd.read_csv(tmp_path / "train/index.csv")
    assert list(index["name"]) == list(cells.obs_names)
    assert list(index["file"].str.split("/").str[0]) == list(cells.obs["kind"])
    assert Image.open(tmp_path / "train" / index["file"][7]).size == (10, 6)


def test_color_is_never_ignored(cells, layout):
    by_row = svg_words(layout.plot("a.svg", data=cells, color="kind"))
    assert {"B", "NK", "T", "80 rows"} <= set(by_row)
    by_column = svg_words(layout.plot("a.svg", color=["early", "late"] * 30))
    assert {"early", "late"} <= set(by_column)
    with pytest.raises(ValueError, match="one for each of the 60 columns"):
        layout.plot(color=cells.obs["kind"])
    with pytest.raises(ValueError, match="needs data"):
        layout.plot(color="kind")


@pytest.mark.parametrize(
    ("estimator", "late", "harmless"),
    [
        (GridLayout(), {"scale": "log"}, {"image_size": 20, "gamma": 1.0}),
        (retino.SOM((3, 3)), {"shape": (4, 4)}, {"shape": (3, 3), "n_jobs": 1}),
        (retino.ClassicalMDS(), {"n_components": 3}, {"n_jobs": 1}),
    ],
)
def test_a_change_that_needs_a_new_fit_says_so(cells, estimator, late, harmless):
    estimator = pickle.loads(pickle.dumps(estimator.fit(cells.X)))
    with warnings.catch_warnings(action="error"):
        estimator.set_params(**harmless).transform(cells.X)
    with pytest.warns(RetinoWarning, match=f"{next(iter(late))} changed after the fit"):
        estimator.set_params(**late).transform(cells.X)
    with warnings.catch_warnings(action="error"):
        estimator.fit(cells.X).transform(cells.X)


def test_pandas_output_set_globally_works_or_says_what_to_do(cells):
    frame = cells.to_df()
    with sklearn.config_context(transform_output="pandas"):
        with pytest.raises(ValueError, match=r'set_output\(transform="default"\)'):
            GridLayout().fit_transform(frame)
        assert GridLayout().set_output(transform="default").fit_transform(frame).ndim == 3
        for estimator in GridLayout(data_format="flat"), retino.SOM(), retino.ClassicalMDS():
            assert (estimator.fit_transform(frame).index == frame.index).all()


def test_messages_use_each_estimators_own_parameters(cells):
    with pytest.raises(ValueError, match=r"^learning_rate"):
        retino.SOM(learning_rate=7).fit(cells.X)
    with pytest.raises(ValueError, match=r"^rate"):
        GridLayout(rate=-1).fit(cells.X)
