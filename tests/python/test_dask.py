import os
import signal

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import retino
import retino.dask
from dask.callbacks import Callback
from distributed import Client, LocalCluster
from helpers import exact_columns, shuffled, smooth_fields
from scipy.stats import spearmanr
from sklearn.datasets import make_swiss_roll

FLOATS, TRUTH = shuffled(smooth_fields(5000, 8, 9), (8, 9))
INTEGERS = (FLOATS * 100).astype(np.int16)


@pytest.fixture(scope="module", autouse=True)
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster):
        yield


def assert_same_layout(layout, table, shape):
    expected = retino.GridLayout(shape).fit(table)
    for name in ("cells_", "positions_", "confidence_", "eigenvalues_"):
        np.testing.assert_array_equal(getattr(layout, name), getattr(expected, name))


def test_integers_give_the_layout_of_one_machine():
    blocks = da.from_array(INTEGERS, ((1, 0, 999, 1000, 1000, 1000, 1000), 40))
    layout = retino.dask.GridLayout((8, 9)).fit(blocks)
    assert_same_layout(layout, INTEGERS, (8, 9))
    images = layout.transform(blocks)
    assert (images.shape, images.dtype) == ((5000, 8, 9), np.int16)
    np.testing.assert_array_equal(images.compute(), layout.transform(INTEGERS))


def test_a_frame_of_floats_is_recovered_and_matched_by_name():
    frame = dd.from_pandas(pd.DataFrame(FLOATS).add_prefix("s"), npartitions=5)
    layout = retino.dask.GridLayout((8, 9), data_format="channels_first").fit(frame)
    assert exact_columns(layout.cells_, TRUTH).all()
    images = layout.transform(frame[list(frame.columns[::-1])]).compute()
    np.testing.assert_array_equal(images[:, 0, *layout.cells_.T], FLOATS)
    with pytest.raises(ValueError, match="column 'city' holds"):
        layout.fit(frame.assign(city="Oslo"))


def test_workers_share_a_wide_tables_search(monkeypatch):
    wide = (shuffled(smooth_fields(200, 50, 60), (50, 60))[0] * 100).astype(np.int16)
    reductions = []
    reduce = retino.dask._reduce
    monkeypatch.setattr(retino.dask, "_COLUMNS_PER_SEARCH", 700)
    monkeypatch.setattr(
        retino.dask, "_reduce", lambda *a: reductions.append(len(a[1])) or reduce(*a)
    )
    layout = retino.dask.GridLayout((50, 60)).fit(da.from_array(wide, (70, -1)))
    assert reductions == [3, 5]
    assert_same_layout(layout, wide, (50, 60))


def test_a_large_sensor_needs_no_shared_search(monkeypatch):
    scenes = sum(size * smooth_fields(200, 110, 120, sigma=size) for size in (1, 4, 12))
    wide = (shuffled(scenes, (110, 120))[0] * 100).astype(np.int16)
    monkeypatch.delattr(retino.dask, "_search_partners")
    layout = retino.dask.GridLayout((110, 120)).fit(da.from_array(wide, (70, -1)))
    assert_same_layout(layout, wide, (110, 120))


@pytest.mark.parametrize("scale", [None, "standard"])
def test_a_map_equals_that_of_one_machine(scale):
    parameters = {"shape": (4, 5), "epochs": 3, "scale": scale}
    blocks = da.from_array(INTEGERS, (1000, -1))
    som = retino.dask.SOM(**parameters).fit(blocks)
    expected = retino.SOM(**parameters).fit(INTEGERS)
    np.testing.assert_allclose(som.codebook_, expected.codebook_, atol=1e-3)
    np.testing.assert_array_equal(som.transform(blocks).compute(), expected.transform(INTEGERS))


def test_any_estimator_transforms_block_by_block():
    pca = retino.ClassicalMDS().fit(FLOATS[:100])
    points = retino.dask.transform(pca, da.from_array(FLOATS, 2000))
    np.testing.assert_allclose(points.compute(), pca.transform(FLOATS))


def test_a_killed_worker_changes_nothing(tmp_path):
    marker, test_process = tmp_path / "killed", os.getpid()

    def die_once(block, block_id=None):
        if block_id[0] == 9 and os.getpid() != test_process and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return block

    blocks = da.from_array(INTEGERS, (250, -1)).map_blocks(die_once, dtype=np.int16)
    layout = retino.dask.GridLayout((8, 9)).fit(blocks)
    assert marker.exists()
    assert layout.model_.facts["rows"] == 5000
    assert_same_layout(layout, INTEGERS, (8, 9))


def test_a_map_of_many_rows_trains_on_the_sample_of_one_machine():
    table = np.random.default_rng(0).normal(size=(90_000, 3))
    som = retino.dask.SOM((3, 3), epochs=3).fit(da.from_array(table, (25_000, -1)))
    expected = retino.SOM((3, 3), epochs=3).fit(table)
    np.testing.assert_allclose(som.codebook_, expected.codebook_, atol=1e-4)


@pytest.mark.parametrize("method", ["predict", "transform", "clusters", "distances"])
def test_a_frame_is_read_only_when_the_answer_is_wanted(method, tmp_path):
    frame, marker = pd.DataFrame(FLOATS[:600]).add_prefix("s"), tmp_path / "read"
    som = retino.dask.SOM((3, 3), epochs=2, n_clusters=2).fit(dd.from_pandas(frame, npartitions=2))
    parts = dd.from_pandas(frame, npartitions=3)
    lazy = getattr(som, method)(
        parts.map_partitions(lambda part: marker.touch() or part, meta=frame)
    )
    assert not marker.exists()
    np.testing.assert_array_equal(lazy.compute(), getattr(som, method)(frame))


def test_a_classifier_predicts_on_the_workers():
    som = retino.SOMClassifier((3, 3)).fit(
        FLOATS[:200], np.where(FLOATS[:200, 0] > 0, "up", "down")
    )
    for method in som.predict, som.predict_proba:
        np.testing.assert_array_equal(method(da.from_array(FLOATS, 2000)).compute(), method(FLOATS))


@pytest.mark.parametrize("as_frame", [False, True])
def test_an_embedding_fits_a_sample_and_places_the_rest(monkeypatch, as_frame):
    monkeypatch.setattr(retino.Isomap, "_sampled_rows", 1000)
    roll, along = make_swiss_roll(6000, random_state=0)
    frame = pd.DataFrame(roll, columns=list("abc"))
    table = dd.from_pandas(frame, npartitions=4) if as_frame else da.from_array(roll, (1700, -1))
    with pytest.warns(retino.RetinoWarning, match="a sample of 1,000 of the 6,000 rows"):
        points = retino.dask.Isomap(n_neighbors=8).fit_transform(table)
    assert abs(spearmanr(points.compute()[:, 0], along).statistic) > 0.999


def test_no_block_waits_in_a_workers_memory():
    blocks = da.random.default_rng(0).random((4000, 50), chunks=(1000, -1))
    tasks = retino.dask._Rows.of(blocks).each_block(lambda block, first: first + len(block))
    results = []
    with Callback(posttask=lambda key, result, *_: results.append(result)):
        assert dask.compute(*tasks, scheduler="sync") == (1000, 2000, 3000, 4000)
    assert not any(np.shape(result) == (1000, 50) for result in results)
