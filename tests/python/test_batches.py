"""partial_fit: from several threads, under a budget, and from stored pickles."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import retino
from helpers import FIXTURES, exact_columns, shuffled, smooth_fields
from retino._moments import unpack


def test_batches_from_four_threads_all_count():
    table, truth = shuffled(smooth_fields(2000, 5, 7), (5, 7))
    layout = retino.GridLayout((5, 7))

    def add(batch):
        pickle.dumps(layout.partial_fit(batch))
        assert layout.transform(batch).shape == (len(batch), 5, 7)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(layout.partial_fit, np.split(table[:1600], 80)))
        list(pool.map(add, np.split(table[1600:], 8)))
    assert layout.model_.facts["rows"] == 2000
    assert exact_columns(layout.cells_, truth).all()


@pytest.mark.parametrize("gapped", [0, 1, 2])
def test_a_batch_whose_gaps_exceed_the_budget_leads_to_a_sample(gapped):
    table, truth = shuffled(smooth_fields(6600, 26, 26).astype(np.float32), (26, 26))
    layout = retino.GridLayout((26, 26), memory=10, effort="quick")
    for index, batch in enumerate(np.split(table, 3)):
        batch[::9, ::4] = np.nan if index == gapped else batch[::9, ::4]
        layout = pickle.loads(pickle.dumps(layout.partial_fit(batch)))
    with pytest.warns(retino.RetinoWarning, match="of the 6600 rows"):
        assert exact_columns(layout.cells_, truth).all()


def stored_table(route):
    """Release 0.1.0 pickled a layout after the first half of this table, with these options."""
    rows, shape = (120, (3, 4)) if route == "tall" else (80, (17, 17))
    table = np.round(100 * smooth_fields(rows, *shape))
    if route == "wide":
        return table.astype(np.int8), {"shape": shape, "memory": 1, "effort": "quick"}
    table[::7, ::5] = np.nan
    return pd.DataFrame(table, columns=list("abcdefghijkl"), dtype="f4"), {"shape": shape}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("route", ["tall", "wide"])
def test_a_pickle_of_the_first_release_takes_further_batches(route):
    table, options = stored_table(route)
    stored = pickle.loads((FIXTURES / f"v1-batches-{route}.pickle").read_bytes())
    half = len(table) // 2
    assert stored.transform(table).shape == (len(table), *options["shape"])
    fresh = retino.GridLayout(**options).partial_fit(table[:half])
    for layout in (stored, fresh):
        layout.partial_fit(table[half:])
    assert stored.model_.facts["rows"] == len(table)
    np.testing.assert_array_equal(stored.cells_, fresh.cells_)
    np.testing.assert_allclose(stored.eigenvalues_, fresh.eigenvalues_)


@pytest.mark.parametrize(
    ("signature", "cause"),
    [(b"retmom02", "later release"), (b"10momter", "byte order"), (b"whatever", "damaged")],
)
def test_moments_in_an_unknown_form_are_refused(signature, cause):
    packed = retino.GridLayout().partial_fit(np.eye(4))._moments_[0].pack()
    with pytest.raises(ValueError, match=cause):
        unpack(signature + packed[8:])
