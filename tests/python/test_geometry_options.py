import pickle

import numpy as np
import pandas as pd
import pytest
import retino
from helpers import exact_columns, hexagons, seen_at, shuffled, smooth_fields


def test_sites_and_anchors_come_in_any_form():
    sites = hexagons(6, 7)
    order = np.random.default_rng(0).permutation(42)
    frame = pd.DataFrame(seen_at(sites[order]), columns=[f"c,{at}" for at in range(42)])
    table_of_sites = pd.DataFrame(sites, columns=["y", "x"])
    table_of_sites.to_csv("sites.csv", index=False)
    sparse = np.where(np.arange(42)[:, None] < 4, sites[order], np.nan)
    for given, anchors in [
        (sites, {f"c,{at}": sites[order[at]] for at in range(4)}),
        (table_of_sites, {at: order[at] for at in range(4)}),
        ("sites.csv", sparse),
    ]:
        layout = pickle.loads(
            pickle.dumps(retino.GridLayout(sites=given, anchors=anchors).fit(frame))
        )
        np.testing.assert_array_equal(layout.site_, order)
        np.testing.assert_allclose(layout.positions_, sites[order])
    with pytest.raises(ValueError, match=r"^anchors, line 2: name 'other' is not"):
        retino.GridLayout(anchors={"other": (0, 0)}).fit(frame)


def test_anchors_are_cells_on_a_lattice():
    table, truth = shuffled(smooth_fields(400, 7, 5), (7, 5))
    layout = retino.GridLayout(anchors=dict(enumerate(truth[:3]))).fit(table)
    np.testing.assert_array_equal(layout.cells_, truth)
    assert layout.symmetries_ == "none"


@pytest.mark.parametrize(
    ("form", "shape"),
    [
        (None, (4, 5, 2)),
        ("channels_last", (4, 5, 2)),
        ("channels_first", (2, 4, 5)),
        ("flat", (40,)),
    ],
)
def test_colour_goes_there_and_back_in_each_format(form, shape):
    grey = smooth_fields(500, 4, 5)
    table = np.hstack([grey, grey + 0.3 * smooth_fields(500, 4, 5, seed=1, sigma=2)])
    layout = retino.GridLayout((4, 5), channels=2, data_format=form).fit(table)
    images = layout.transform(table)
    assert images.shape[1:] == shape
    assert len(layout.get_feature_names_out()) == 40
    np.testing.assert_array_equal(layout.inverse_transform(images), table)
    assert layout.column_scores(images[0]) == dict(enumerate(table[0]))
    layout.save("model.retino")
    assert retino.load("model.retino").channels == 2


def test_a_free_layout_has_edges_and_can_be_fitted_again_after_loading():
    table = smooth_fields(400, 6, 6)
    layout = retino.GridLayout("free", n_components=2, n_neighbors=3).fit(table)
    assert (layout.edge_index_.shape, layout.edge_index_.dtype) == ((2, 108), np.int64)
    layout.save("model.retino")
    again = retino.load("model.retino").fit(table)
    np.testing.assert_array_equal(again.edge_index_, layout.edge_index_)


def test_cleaning_is_refused_before_any_batch_is_taken():
    with pytest.raises(ValueError, match="remove_common"):
        retino.GridLayout(remove_common=True).partial_fit(smooth_fields(50, 3, 3))


def test_check_names_the_faults_and_corrects_the_map():
    cells, table = np.argwhere(np.ones((8, 8))), smooth_fields(600, 8, 8)
    assert retino.check(table, cells).faults == []
    table[:, [2, 50]] = table[:, [50, 2]]
    result = retino.check(table, cells)
    assert [(fault.kind, fault.columns) for fault in result.faults] == [("swapped", [2, 50])]
    np.testing.assert_array_equal(result.corrected.positions_[[50, 2]], cells[[2, 50]])
    assert "swapped" in result.corrected.report().html
    result.corrected.save_probe("probe.json")
    assert retino.check(table, "probe.json").faults == []


def test_n_components_on_a_lattice_is_ignored_with_a_warning():
    with pytest.warns(retino.RetinoWarning, match="n_components is ignored"):
        layout = retino.GridLayout(n_components=3).fit(smooth_fields(300, 4, 5))
    assert layout.cells_.shape == (20, 2)


def test_moments_allow_some_views_and_say_so():
    fields = smooth_fields(600, 12, 12)
    table, truth = shuffled(np.exp(4 * fields / fields.std()), (12, 12))
    layout = retino.GridLayout((12, 12)).partial_fit(table[:300]).partial_fit(table[300:])
    assert layout.view_.startswith("logarithms")
    assert exact_columns(layout.cells_, truth).all()
    with pytest.raises(ValueError, match="rows in their order"):
        retino.GridLayout(band_high=0.1).partial_fit(table).cells_  # noqa: B018
