"""Data frames go by the same rules of names, clocks and labels as files do."""

import dask.dataframe as dd
import mne
import numpy as np
import pandas as pd
import pytest
import retino
import retino.dask
from helpers import seen_at, smooth_fields
from numpy.testing import assert_allclose, assert_array_equal

TABLE = smooth_fields(300, 3, 4)
FRAME = pd.DataFrame(TABLE, [f"mouse {row}" for row in range(300)]).add_prefix("c")


def test_targets_are_matched_by_their_index():
    expected = retino.SOMRegressor((4, 4)).fit(FRAME, FRAME["c3"])
    shuffled = retino.SOMRegressor((4, 4)).fit(FRAME, FRAME["c3"].sample(frac=1, random_state=0))
    assert_array_equal(shuffled.predict(FRAME), expected.predict(FRAME))


@pytest.mark.parametrize("on_dask", [False, True])
def test_a_clock_is_set_aside(on_dask):
    timed = FRAME.reset_index(drop=True)
    timed.insert(0, "Time (s)", np.arange(300) / 10)
    kind, rows = (retino.dask.SOM, dd.from_pandas(timed, 2)) if on_dask else (retino.SOM, timed)
    with pytest.warns(retino.RetinoWarning, match="Time"):
        som = kind((3, 3)).fit(rows)
    assert_allclose(som.codebook_, retino.SOM((3, 3)).fit(FRAME).codebook_, atol=1e-5)
    assert_array_equal(som.predict(timed), som.predict(FRAME))
    assert kind((3, 3), keep=["Time (s)"]).fit(rows).n_features_in_ == 13


@pytest.mark.parametrize(("mark", "options"), [(np.nan, {}), (None, {}), (-1, {"unlabeled": -1})])
def test_rows_without_a_label_train_the_map_and_label_nothing(mark, options):
    classes = np.arange(300) % 3
    table = TABLE + 3 * np.eye(12)[classes]
    labels = np.array([label if row % 5 == 0 else mark for row, label in enumerate(classes)])
    som = retino.SOMClassifier((5, 5), **options).fit(table, labels)
    assert som.classes_.tolist() == [0, 1, 2]
    assert_array_equal(som.predict(table), classes)


def test_spans_that_mne_marks_as_bad_are_left_out():
    places = np.mgrid[:4, :6].reshape(2, -1).T
    table = seen_at(places * 0.7, rows=3000)
    table[1000:2000] = 30 * table[1000:2000, np.random.default_rng(0).permutation(24)]
    raw = mne.io.RawArray(table.T, mne.create_info(24, 100, "eeg"), first_samp=500, verbose=False)
    raw.set_annotations(mne.Annotations([10, 0], [10, 5], ["BAD_movement", "stimulus"]))
    with pytest.warns(retino.RetinoWarning, match="1000 samples that are annotated as bad"):
        assert retino.check(raw, places).verdict == "right"
