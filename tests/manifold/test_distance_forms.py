"""Distances in the forms that people keep them in."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import apply, assert_same_axes, embed, read_model, refused, retino
from scipy import sparse
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.neighbors import kneighbors_graph

POINTS = np.random.default_rng(0).random((7, 2))
SQUARE = squareform(pdist(POINTS))
WORDS, NUMBERS = [f"s{i}" for i in range(7)], [3, 8, 17, 20, 41, 52, 66]
EMBED = ("embed", "--distances", "-o", "out.csv", "--model", "model.retino")
ARC = np.column_stack([np.cos(along := np.linspace(0, 4, 60) ** 1.1), np.sin(along)])
PARTS = {
    "lower": lambda i: SQUARE[i, :i],
    "lower with zeros": lambda i: SQUARE[i, : i + 1],
    "upper": lambda i: SQUARE[i, i + 1 :],
    "square": lambda i: SQUARE[i],
}


def assert_read(path, names=None):
    retino(*EMBED, path, "--method", "mds")
    found = pd.read_csv("out.csv")
    np.testing.assert_allclose(pdist(found[["x", "y"]]), pdist(POINTS), atol=1e-5)
    assert names is None or list(found.iloc[:, 0]) == names


def lines(part, names, joint="\t"):
    rows = [[*names[i : i + 1], *PARTS[part](i)] for i in range(7)]
    return "".join(joint.join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize("names", [WORDS, NUMBERS])
@pytest.mark.parametrize("part", PARTS)
def test_phylip(part, names):
    Path("d.phy").write_text("    7\n" + lines(part, names, "  "))
    assert_read("d.phy", names)


def test_phylip_with_wrapped_rows_and_spaces_in_names():
    names = [f"Old monkey{i}" for i in range(7)]
    rows = [
        f"{n} {a} {b} {c} {d}\n {e} {f} {g}\n"
        for n, (a, b, c, d, e, f, g) in zip(names, SQUARE, strict=True)
    ]
    Path("d.phy").write_text("7\n" + "".join(rows))
    assert_read("d.phy", names)


@pytest.mark.parametrize("names", [WORDS, []])
@pytest.mark.parametrize("part", list(PARTS)[:3])
def test_a_bare_triangle(part, names):
    Path("d.csv").write_text(lines(part, names, ","))
    assert_read("d.csv", names or None)


@pytest.mark.parametrize("names", [WORDS, NUMBERS, list(range(7))])
@pytest.mark.parametrize("sides", [{}, {"index": False}, {"header": False}, {"index_label": "id"}])
def test_a_square_with_names(names, sides):
    pd.DataFrame(SQUARE, names, names).to_csv("d.csv", **sides)
    assert_read("d.csv", names)


@pytest.mark.parametrize("names", [WORDS, NUMBERS])
@pytest.mark.parametrize("style", [{"index": False}, {"index": False, "header": False}, {}])
@pytest.mark.parametrize("is_whole", [False, True])
def test_a_list_of_pairs(names, style, is_whole):
    pairs = [(a, b) for a in range(7) for b in range(7 if is_whole else a)]
    frame = pd.DataFrame([(names[a], names[b], SQUARE[a, b]) for a, b in pairs])
    frame.columns = ["from", "to", "distance"]
    frame.sample(frac=1, random_state=0, ignore_index=True).to_csv("d.csv", **style)
    assert_read("d.csv", names)


def test_a_remark_beside_a_pair_is_not_taken_for_a_name():
    pairs = [(WORDS[a], WORDS[b], SQUARE[a, b], f"seen{a}") for a in range(7) for b in range(a)]
    pd.DataFrame(pairs, columns=["from", "to", "distance", "remark"]).to_csv("d.csv", index=False)
    command = ("embed", "d.csv", "--distances", "--method", "mds", "-o", "p.csv")
    assert "leave out the others with --drop" in refused(*command)
    retino(*command, "--drop", "remark")
    assert len(pd.read_csv("p.csv")) == 7


@pytest.mark.parametrize(("path", "save"), [("d.npy", np.save), ("d.txt", np.savetxt)])
def test_a_condensed_vector(path, save):
    save(path, pdist(POINTS))
    assert_read(path)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("7\n" + lines("lower", WORDS)[:-21], "may be cut off"),
        ("3\na\nb 1 2\nc 3\n", "line 3: a row here has too many or too few"),
        ("3\na\nb 1\nc 3 far\n", "line 4: 'far' is not a distance"),
        ("p,q,d\na,b,1\nb,c,1\na,c,1.5\nb,a,2\n", "between 'a' and 'b' is 1 one way and 2"),
    ],
)
def test_a_damaged_file_is_named(text, words):
    Path("d.txt").write_text(text)
    assert words in refused(*EMBED, "d.txt")


def test_rounding_may_make_a_distance_negative():
    np.save("d.npy", SQUARE - 2e-16 * np.eye(7))
    assert_read("d.npy")


@pytest.mark.parametrize("method", ["isomap", "isomap --precise", "spectral", "mds", "stress"])
def test_a_sparse_graph_unrolls_an_arc(method):
    graph = kneighbors_graph(ARC, 4, mode="distance")
    sparse.save_npz("graph.npz", graph)
    retino(*EMBED, "graph.npz", "--dims", 1, "--method", *method.split())
    points = read_model("model.retino")["points"][:, 0]
    assert abs(np.corrcoef(points, along)[0, 1]) > 0.98
    if method != "mds":
        retino("apply", "model.retino", "graph.npz", "-o", "again.npy")
        assert np.abs(np.load("again.npy")[:, 0] - points).max() < 0.08 * np.ptp(points)


@pytest.mark.heavy
def test_a_large_graph_stays_sparse():
    sheet = np.random.default_rng(0).random((40000, 2))
    sparse.save_npz("graph.npz", kneighbors_graph(sheet, 12, mode="distance"), compressed=False)
    retino(*EMBED, "graph.npz", "--landmarks", 30, "--memory", 200)
    assert procrustes(read_model("model.retino")["points"], sheet)[2] < 1e-3


def test_a_graph_that_was_cut_is_refused():
    sparse.save_npz("graph.npz", kneighbors_graph(ARC, 4, mode="distance"))
    cut = ("--rows", "0:9", "--columns", "0:9")
    assert "absent entries would become 0" in refused(*EMBED, "graph.npz", *cut, status=2)


@pytest.mark.parametrize("placeholder", [999, -1, 1e99])
def test_a_distance_of_weight_0_plays_no_part(placeholder):
    weights, given = np.ones((7, 7)), SQUARE.copy()
    weights[0, 1] = weights[1, 0] = 0
    given[0, 1] = placeholder
    np.save("weights.npy", weights)
    options = ("--distances", "--method", "stress")
    gapped = embed(np.where(weights, SQUARE, np.nan), *options)
    model = embed(given, *options, "--weights", "weights.npy")
    assert model["stress"] < 1e-4
    np.testing.assert_allclose(model["points"], gapped["points"], atol=1e-9)
    assert_same_axes(apply(cdist(POINTS, POINTS)), model["points"])


def test_a_collapse_is_warned_of():
    options = ("--method", "stress", "--stress", "nonmetric")
    cloud = np.random.default_rng(0).normal(size=(30, 6))
    assert "degenerate" not in embed(cloud, *options)["stderr"]
    given = squareform(pdist(cloud))
    given[0, 1:] = given[1:, 0] = 1.1 * given.max()
    assert "degenerate" in embed(given, *options, "--distances", "--tolerance", 1e-9)["stderr"]
