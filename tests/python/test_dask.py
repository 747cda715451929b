import os
import signal

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import retino
import retino.dask
from distributed import Client, LocalCluster
from helpers import exact_columns, shuffled, smooth_fields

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
