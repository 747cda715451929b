"""Classes, targets, clusters and a given start."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import apply, read_model, refused, retino
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score

IRIS = load_iris()
SOM = ("som", "iris.csv", "-o", "model.retino", "--shape", "6x8")


@pytest.fixture(autouse=True)
def iris(in_empty_folder):
    frame = pd.DataFrame(IRIS.data, columns=list("abcd"))
    frame.assign(species=IRIS.target_names[IRIS.target]).to_csv("iris.csv", index=False)


def applied():
    retino("apply", "model.retino", "iris.csv", "-o", "units.csv")
    return pd.read_csv("units.csv")


def test_each_unit_predicts_its_commonest_class():
    retino(*SOM, "--classes", "species")
    units = applied()
    for _, rows in units.groupby(["row", "col"]):
        shares = rows["species"].value_counts(normalize=True)
        assert shares[rows["predicted"].iloc[0]] == shares.max() == rows["class_share"].iloc[0]
    np.testing.assert_allclose(read_model("model.retino")["targets"].sum(-1), 1)


def test_classes_and_numbers_may_come_from_another_file_with_gaps():
    np.save("y.npy", np.where(np.arange(150) % 3, IRIS.target + 9, np.nan))
    retino(*SOM, "--targets", "y.npy", "--classes", 0)
    assert np.mean(applied()["predicted"] == IRIS.target + 9) > 0.9
    retino(*SOM, "--targets", "y.npy")
    assert np.abs(applied()["predicted_0"] - IRIS.target - 9).mean() < 0.1


@pytest.mark.parametrize("rule", [(), ("--online",)])
def test_supervision_finds_a_quiet_column(rule):
    table = np.random.default_rng(0).uniform(-1, 1, (600, 3)) * [1, 1, 0.2]
    np.save("table.npy", table)
    np.save("y.npy", 1e6 * np.sign(table[:, 2]))
    right = []
    for share in 0, 0.5:
        options = ("--targets", "y.npy", "--supervision", share, "--shape", "8x8", *rule)
        retino("som", "table.npy", "-o", "model.retino", *options)
        right.append(np.mean(apply(table)[:, 3] * table[:, 2] > 0))
    assert right[1] > right[0] + 0.05


@pytest.mark.parametrize("count", [1, 5, 48])
def test_clusters_are_scipys(count):
    retino(*SOM, "--clusters", count)
    model, units = read_model("model.retino"), applied()
    rows = pd.DataFrame(IRIS.data).groupby(units["row"] * 8 + units["col"]).mean()
    expected = fcluster(linkage(rows, "ward"), count, "maxclust")
    assert (
        adjusted_rand_score(model["unit_clusters"].ravel()[rows.index.astype(int)], expected) == 1
    )
    cells = units[["row", "col"]].to_numpy(int).T
    np.testing.assert_array_equal(units["cluster"], model["unit_clusters"][tuple(cells)])


def test_units_that_are_all_alike_can_be_clustered():
    np.save("table.npy", np.ones((9, 2)))
    retino("som", "table.npy", "-o", "model.retino", "--shape", "5x5", "--clusters", 3)
    assert read_model("model.retino")["unit_clusters"].max() == 2


@pytest.mark.parametrize("name", ["units.npy", "start.csv"])
def test_a_saved_codebook_is_a_start(name):
    retino(*SOM, "--codebook", name)
    first = read_model("model.retino")["codebook"]
    retino(*SOM, "--start", name, "--epochs", 0)
    np.testing.assert_array_equal(read_model("model.retino")["codebook"], first)


def test_a_class_is_named_once_in_a_unit_and_colours_it():
    retino(*SOM, "--plot", "main.svg")
    assert Path("main.svg").read_text().count("setosa") == 1
    retino("report", "model.retino", "-o", "units.svg", "--figure", "units")
    units = applied().query("species == 'setosa'").groupby(["row", "col"])
    assert Path("units.svg").read_text().count("setosa") == units.ngroups


def test_gaps_do_not_hide_an_outlier():
    retino(*SOM)
    far = apply(np.array([[106, 103, 104, 101], [106, np.nan, np.nan, np.nan]]))[:, 2]
    assert far[1] == pytest.approx(far[0], rel=0.02)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--classes kind", "no label column 'kind'"),
        ("--targets short.npy", "has 9 rows, but the input has 150"),
        ("--start short.npy", "holds 9 x 1 numbers"),
        ("--supervision 0.5", "needs --classes or --targets"),
        ("--clusters 49", "not 48"),
    ],
)
def test_what_does_not_fit_is_named(options, words):
    np.save("short.npy", np.arange(9.0))
    status = 1 if "short" in options else 2
    assert words in refused(*SOM, *options.split(), status=status)
