import pickle
import tracemalloc

import helpers
import numpy as np
import pandas as pd
import pytest
import retino
from helpers import FIXTURES, exact_columns, shuffled, smooth_fields
from scipy import sparse

TABLE, TRUTH = shuffled((smooth_fields(600, 5, 7) * 100).astype(np.int16), (5, 7))
FRAME = pd.DataFrame(TABLE, columns=[f"s{column}" for column in range(35)])


@pytest.fixture(scope="module")
def fitted():
    return retino.GridLayout((5, 7)).fit(FRAME)


def test_recovers_a_grid_as_the_command_does(fitted):
    assert exact_columns(fitted.cells_, TRUTH).all()
    assert (fitted.structure_, fitted.shape_, set(fitted.status_)) == ("grid", (5, 7), {"ok"})
    np.testing.assert_array_equal(fitted.cells_, helpers.fit(TABLE, "--shape", "5x7")["cells"])


@pytest.mark.parametrize(
    ("data_format", "shape"),
    [(None, (5, 7)), ("channels_first", (1, 5, 7)), ("channels_last", (5, 7, 1)), ("flat", (35,))],
)
def test_images_come_in_each_format_and_go_back(data_format, shape):
    layout = retino.GridLayout((5, 7), data_format=data_format)
    images = layout.fit_transform(TABLE)
    assert (images.shape, images.dtype) == ((600, *shape), np.int16)
    np.testing.assert_array_equal(images.reshape(-1, 5, 7)[:, *layout.cells_.T], TABLE)
    np.testing.assert_array_equal(layout.inverse_transform(images), TABLE)


def memory_map():
    np.save("table.npy", TABLE)
    return np.load("table.npy", mmap_mode="r")


@pytest.mark.parametrize(
    "form",
    [
        memory_map,
        lambda: np.asfortranarray(TABLE),
        lambda: np.repeat(TABLE, 2, 1)[:, ::2],
        lambda: TABLE[::-1].copy()[::-1],
        lambda: TABLE.astype(">i2"),
        lambda: TABLE.reshape(600, 7, 5),
        lambda: TABLE.tolist(),
        lambda: sparse.csr_array(TABLE),
        lambda: sparse.coo_matrix(TABLE),
        lambda: FRAME.astype({"s3": "Int64", "s4": "float32"}),
        lambda: FRAME[FRAME.columns[::-1]].assign(extra=1),
    ],
)
@pytest.mark.filterwarnings("ignore::retino.RetinoWarning")
def test_every_form_of_a_table_gives_the_same_images(fitted, form):
    np.testing.assert_array_equal(fitted.transform(form()), fitted.transform(TABLE))


def test_gaps_stay_gaps_in_every_form(fitted):
    nullable = FRAME.astype("Int64")
    nullable.iloc[0, 2] = pd.NA
    for data in (nullable, np.ma.array(TABLE, mask=nullable.isna())):
        assert np.argwhere(np.isnan(fitted.transform(data))).tolist() == [[0, *fitted.cells_[2]]]


@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, pd.DataFrame, sparse.csr_array])
def test_a_fit_copies_nothing(form):
    tall = np.tile(TABLE, (100, 1))
    data = form(tall)
    tracemalloc.start()
    retino.GridLayout((5, 7)).fit(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < tall.nbytes / 10


def test_bad_tables_name_the_place(fitted):
    with pytest.raises(ValueError, match="column 'city' holds"):
        retino.GridLayout().fit(FRAME.assign(city="Oslo"))
    with pytest.raises(ValueError, match=r"row 3, column 1 \('s1'\).*infinite"):
        retino.GridLayout().fit(FRAME.assign(s1=np.where(FRAME.index == 3, np.inf, 1)))
    with pytest.raises(ValueError, match="s7"):
        fitted.transform(FRAME.drop(columns="s7"))
    with pytest.raises(ValueError, match=r"\(600, 7, 5\)"):
        fitted.inverse_transform(TABLE.reshape(600, 7, 5))
    with pytest.raises(OSError, match=r"absent\.retino"):
        retino.load("absent.retino")


def test_batches_give_what_one_fit_gives(fitted):
    layout = retino.GridLayout((5, 7)).partial_fit(TABLE[:1]).partial_fit(TABLE[1:100])
    assert layout.model_.facts["rows"] == 100
    layout = pickle.loads(pickle.dumps(layout))
    with pytest.raises(ValueError, match="float64"):
        layout.partial_fit(TABLE[100:] / 2)
    layout.partial_fit(TABLE[100:])
    assert layout.model_.facts["rows"] == 600
    np.testing.assert_array_equal(layout.positions_, fitted.positions_)


def test_a_saliency_map_becomes_a_score_per_name(fitted):
    saliency = np.zeros((2, 1, 5, 7))
    saliency[0, 0, *fitted.cells_[11]] = 6
    saliency[:, 0, *fitted.cells_[4]] = 1
    scores = fitted.column_scores(saliency)
    assert list(scores.items())[:3] == [("s11", 3), ("s4", 1), ("s0", 0)]
    assert fitted.column_scores(saliency[0, 0])["s11"] == 6


def test_a_saved_model_serves_the_command(fitted):
    fitted.save("model.retino")
    np.testing.assert_array_equal(helpers.apply(TABLE), fitted.transform(TABLE))
    fitted.save_positions("positions.csv")
    np.testing.assert_array_equal(pd.read_csv("positions.csv")[["row", "col"]], fitted.cells_)


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.retino")), ids=lambda path: path.stem)
def test_every_saved_model_loads(path):
    estimator, expected = retino.load(path), np.load(path.with_suffix(".npy"))
    if path.stem == "v1-layout-check":  # whose stored images are smooth ones
        estimator.set_params(render="smooth")
    result = estimator.transform(pd.read_csv(FIXTURES / "rows.csv"))
    is_map = isinstance(estimator, retino.SOM)
    np.testing.assert_allclose(result, expected[:, :2] if is_map else expected, 1e-5, 1e-7)
    assert estimator._options()


def test_figures_show_in_a_notebook(fitted, tmp_path):
    assert fitted.plot(truth=TRUTH)._repr_png_().startswith(b"\x89PNG")
    assert "<svg" in fitted.plot("figure.svg", figure="confidence")._repr_svg_()
    report = fitted.report("report.html", data=FRAME)
    assert report.html == (tmp_path / "report.html").read_text()
    assert report._repr_html_().count("<") == 2
    with pytest.raises(ValueError, match="truth has the shape"):
        fitted.plot(truth=TRUTH[:3])
    kinds = pd.Series(["oak", "elm"] * 300, name="tree")
    assert "elm" in retino.ClassicalMDS().fit(TABLE).plot("a.svg", color=kinds)._repr_svg_()


def test_frames_in_colour_need_only_their_shape():
    order = np.random.default_rng(0).permutation(120)
    frames = (smooth_fields(500, 10, 12)[:, order, None] * [1, 2, 3]).reshape(500, 10, 12, 3)
    layout = retino.GridLayout(shape=(10, 12), data_format="channels_first").fit(frames)
    assert exact_columns(layout.cells_[::3], np.argwhere(np.ones((10, 12)))[order]).all()
    images = layout.transform(frames)
    assert images.shape == (500, 3, 10, 12)
    assert np.array_equal(layout.inverse_transform(images), frames.reshape(500, -1))
