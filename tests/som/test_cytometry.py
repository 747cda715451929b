"""FCS files, and maps of cells as FlowSOM's users make them."""

import numpy as np
import pandas as pd
import pytest
from helpers import convert, read_model, refused, retino
from instrument_files import save_fcs
from sklearn.metrics import adjusted_rand_score

EVENTS = np.random.default_rng(0).integers(1024, size=(50, 3))


@pytest.mark.parametrize(
    ("dtype", "kind"), [("<f4", "F"), (">f4", "F"), (">f8", "D"), (">u2", "I"), ("<u4", "I")]
)
def test_each_type_and_byte_order(dtype, kind):
    order = "1,2,3,4" if dtype[0] == "<" else "4,3,2,1"
    save_fcs(EVENTS.astype(dtype), kind, order, 8 * int(dtype[2]), in_header=kind != "D")
    np.testing.assert_array_equal(convert("cells.fcs"), EVENTS)


def test_markers_flags_amplifiers_and_the_clock():
    more = {"$P1S": "CD3/CD4", "$P2E": "4,0", "$P3N": "Time"}
    save_fcs((EVENTS + 4096).astype("<u2"), "I", bits=16, more=more)
    retino("convert", "cells.fcs", "-o", "cells.csv")
    table = pd.read_csv("cells.csv")
    assert list(table.columns) == ["CD3/CD4", "FL2"]
    np.testing.assert_allclose(table, np.c_[EVENTS[:, 0], 10 ** (4 * EVENTS[:, 1] / 1024)])


@pytest.mark.parametrize(
    ("more", "words"),
    [({"$tot": 51}, "cut off"), ({"$DATATYPE": "A"}, "$DATATYPE"), ({"$P2B": 16}, "$PnB")],
)
def test_a_damaged_file_is_refused(more, words):
    save_fcs(EVENTS.astype("<f4"), "F", more=more)
    assert words in refused("convert", "cells.fcs", "-o", "cells.npy")


def clusters_of(table, *options):
    np.save("table.npy", table)
    retino("som", "table.npy", "-o", "map.retino", "--medians", "medians.npy", *options)
    retino("apply", "map.retino", "table.npy", "-o", "units.npy")
    return np.load("units.npy")[:, 3]


@pytest.mark.parametrize("count", [6, "auto"])
def test_a_rare_population_keeps_its_cluster_and_its_medians(count):
    random = np.random.default_rng(1)
    kinds = np.repeat(range(6), [6000, 4000, 3000, 1500, 400, 50])
    scaled = 3 * random.normal(size=(6, 12))[kinds] + 0.5 * random.normal(size=(len(kinds), 12))
    options = "--shape", "10x10", "--clusters", count, "--arcsinh", 5, "--missing", "none"
    found = clusters_of(5 * np.sinh(scaled), *options)
    assert adjusted_rand_score(kinds, found) == 1
    medians = pd.DataFrame(scaled).groupby(found).median()
    np.testing.assert_allclose(np.load("medians.npy"), medians, atol=1e-5)
    assert read_model("map.retino")["format_version"] == 4


def test_cosine_ignores_the_size_of_a_row():
    random = np.random.default_rng(0)
    kinds = np.arange(600) % 3
    table = (random.random((3, 8))[kinds] + 0.02 * random.random((600, 8))) * random.lognormal(
        0, 1, (600, 1)
    )
    found = clusters_of(table, "--shape", "5x5", "--clusters", 3, "--metric", "cosine")
    assert adjusted_rand_score(kinds, found) == 1
    frame = pd.DataFrame(7 * table).add_prefix("m")
    frame.to_csv("named.csv", index=False)
    retino("som", "named.csv", "-o", "map.retino", "--shape", "5x5", "--metric", "cosine")
    frame.assign(other=100 + kinds).iloc[:, ::-1].to_csv("wider.csv", index=False)
    for name in "named", "wider":
        retino("apply", "map.retino", f"{name}.csv", "-o", f"{name}.npy")
    np.testing.assert_array_equal(np.load("named.npy"), np.load("wider.npy"))
