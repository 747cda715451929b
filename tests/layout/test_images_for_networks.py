"""From a table to images that a network takes, and from its saliency back to columns."""

import csv
import json
import zipfile

import numpy as np
import pytest
from helpers import refused, retino
from PIL import Image
from scipy.ndimage import zoom
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import QuantileTransformer

SIZES = (30, 20, 12, 8)
NOISE = 10


def planted(seed=0, rows=300):
    random = np.random.default_rng(seed)
    module = np.repeat(np.arange(-1, len(SIZES)), (NOISE, *SIZES))
    shared = random.normal(size=(rows, len(SIZES) + 1))[:, module] * (module >= 0)
    order = random.permutation(len(module))
    return (shared + 0.7 * random.normal(size=shared.shape))[:, order], module[order]


def save_csv(path, header, rows):
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def read_csv(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def fit(table, *options):
    np.save("table.npy", table)
    retino("fit", "table.npy", "-o", "m.retino", "--effort", "quick", *options)
    return np.load("m.retino")


def apply(source, *options):
    retino("apply", "m.retino", source, "-o", "out.npy", *options)
    return np.load("out.npy")


@pytest.mark.parametrize("seed", range(3))
def test_planted_modules_are_found_whatever_the_order(seed):
    table, truth = planted(seed)
    found = fit(table)["module"]
    assert (found == truth).all()
    order = np.random.default_rng(seed).permutation(len(truth))
    assert (fit(table[:, order])["module"] == found[order]).all()


def test_a_number_of_modules_is_met_by_joining_or_by_splitting():
    table, truth = planted()
    two = fit(table, "--modules", 2)["module"]
    assert two.max() == 1
    assert all(len(set(two[truth == module])) == 1 for module in range(len(SIZES)))
    six = fit(table, "--modules", 6)["module"]
    assert six.max() == 5 and adjusted_rand_score(truth, six) > 0.5
    assert "make only" in retino("fit", "table.npy", "-o", "m.retino", "--modules", 60).stderr


def test_noise_has_no_modules():
    assert (fit(np.random.default_rng(0).normal(size=(200, 300)))["module"] == -1).all()


def test_modules_are_channels_that_add_up_to_the_image():
    table, truth = planted()
    cells = fit(table)["cells"]
    plain, split = apply("table.npy"), apply("table.npy", "--module-channels")
    assert (split.sum(-1) == plain).all()
    assert (split[:, *cells.T, np.where(truth < 0, len(SIZES) - 1, truth)] == table).all()
    np.save("split.npy", split)
    assert (apply("split.npy", "--inverse", "--module-channels") == table).all()


@pytest.mark.parametrize("size", [(224, 224), (10, 31), (9, 9)])
def test_larger_images_repeat_the_nearest_cell_and_come_back(size):
    table = (planted(rows=40)[0] * 20 + 128).astype(np.uint8)
    fit(table, "--shape", "9x9")
    plain, options = apply("table.npy"), ("--image-size", "{}x{}".format(*size), "--rgb")
    large = apply("table.npy", *options)
    rows, cols = (((np.arange(side) + 0.5) * 9 / side).astype(int) for side in size)
    assert large.dtype == np.uint8
    assert (large == plain[:, rows][:, :, cols, None].repeat(3, -1)).all()
    np.save("large.npy", large)
    assert (apply("large.npy", "--inverse", *options) == table).all()


def test_smaller_images_hold_the_means_of_their_cells():
    fit(planted()[0], "--shape", "8x10")
    blocks = apply("table.npy").reshape(-1, 4, 2, 5, 2).mean((2, 4))
    np.testing.assert_allclose(apply("table.npy", "--image-size", "4x5"), blocks, atol=1e-12)


def test_a_shape_that_makes_a_speck_points_to_the_image_size():
    np.save("table.npy", planted()[0])
    said = retino(
        "fit", "table.npy", "-o", "m.retino", "--shape", "64x64", "--effort", "quick"
    ).stderr
    assert "leave out --shape and draw them with --image-size 64x64" in said


@pytest.mark.parametrize("size", [(7, 7), (1, 3), (8, 10), (16, 40)])
def test_scores_read_a_map_of_any_size(size):
    cells = fit(planted()[0], "--shape", "8x10", "--scale", "standard")["cells"]
    maps = np.random.default_rng(0).random((3, *size))
    if size[0] > 8:
        wanted = maps.reshape(3, 8, 2, 10, 4).mean((2, 4))
    else:
        factors = (1, 8 / size[0], 10 / size[1])
        wanted = zoom(maps, factors, order=1, grid_mode=True, mode="nearest")
    np.save("maps.npy", maps)
    np.save("one.npy", maps[0])
    np.testing.assert_allclose(apply("maps.npy", "--scores"), wanted[:, *cells.T])
    np.testing.assert_allclose(apply("one.npy", "--scores"), wanted[:1, *cells.T])


def counts(seed=0):
    return np.random.default_rng(seed).poisson(np.exp(planted(seed)[0])).astype(float)


def test_the_log_scale_spans_zero_to_one_and_is_undone():
    table = counts() - 2 * (np.arange(80) < 5)
    cells = fit(table, "--scale", "log")["cells"]
    bent, images = np.sign(table) * np.log1p(abs(table)), apply("table.npy")
    np.testing.assert_allclose(images[:, *cells.T], (bent - bent.min(0)) / np.ptp(bent, axis=0))
    np.save("images.npy", images)
    np.testing.assert_allclose(apply("images.npy", "--inverse"), table, atol=1e-9)


def test_the_quantile_scale_is_that_of_scikit_learn():
    table, later = np.exp(planted()[0]), np.exp(planted(1)[0])
    table[table < 0.5] = later[later < 0.5] = 0
    cells = fit(table, "--scale", "quantile")["cells"]
    np.save("later.npy", later)
    wanted = QuantileTransformer(n_quantiles=101).fit(table).transform(later)
    np.testing.assert_allclose(apply("later.npy")[:, *cells.T], wanted, atol=1e-6)
    np.save("images.npy", apply("table.npy"))
    np.testing.assert_allclose(apply("images.npy", "--inverse"), table, atol=1e-9)


@pytest.mark.parametrize(("scale", "version"), [("minmax", 1), ("log", 2), ("quantile", 2)])
def test_only_a_scale_that_the_first_release_would_misread_needs_the_new_format(scale, version):
    fit(counts(), "--scale", scale)
    assert json.loads(zipfile.ZipFile("m.retino").read("model.json"))["format_version"] == version
    assert json.loads(retino("info", "m.retino", "--json").stdout)["format_version"] == version


@pytest.fixture
def mixed():
    table, _ = planted(rows=60)
    names = [f"g{column}" for column in range(table.shape[1])]
    kinds = np.resize(["T/NK", "..", "=B", "", "index.csv"], len(table))
    rows = [[f"cell{row}", kinds[row], *values] for row, values in enumerate(table)]
    save_csv("mixed.csv", ["name", "kind", *names], rows)
    return table, names, kinds


def test_categories_become_columns_here_and_in_later_batches(mixed):
    table, names, kinds = mixed
    retino("fit", "mixed.csv", "-o", "m.retino", "--categories", "kind", "--positions", "p.csv")
    added, cells = read_csv("p.csv")[len(names) :], np.load("m.retino")["cells"]
    values = sorted(set(kinds) - {""})
    assert [line["name"] for line in added] == [f"kind={value}" for value in values]
    wanted = np.hstack([table, kinds[:, None] == np.array(values)])
    assert (apply("mixed.csv")[:, *cells.T] == wanted).all()
    save_csv("later.csv", [*names, "kind"], [[*table[0], "new"], [*table[1], ".."]])
    assert "'new'" in retino("apply", "m.retino", "later.csv", "-o", "out.npy").stderr
    assert (np.load("out.npy")[:, *cells[len(names) :].T] == [[0, 0, 0, 0], [1, 0, 0, 0]]).all()
    save_csv("bare.csv", names, table[:2])
    said = refused("apply", "m.retino", "bare.csv", "-o", "out.npy")
    assert "lacks the label 'kind'" in said
    filled = apply("bare.csv", "--fill", "mean")[:, *cells[len(names) :].T]
    np.testing.assert_allclose(filled, 0.2)
    assert "only 'name', 'kind'" in refused(
        "fit", "mixed.csv", "-o", "n.retino", "--categories", "x", status=2
    )


def test_absent_columns_are_filled_on_request(mixed):
    table, names, _ = mixed
    retino("fit", "mixed.csv", "-o", "m.retino")
    cells = np.load("m.retino")["cells"]
    save_csv("later.csv", ["extra", *names[:2:-1]], np.c_[table[:, 0] + 0.5, table[:, :2:-1]])
    assert "--fill stands in" in refused("apply", "m.retino", "later.csv", "-o", "out.npy")
    said = retino("apply", "m.retino", "later.csv", "-o", "out.npy", "--fill", "mean").stderr
    assert "lacks 3 of the model's 80 columns, which were filled: 'g0', 'g1', 'g2'" in said
    wanted = np.where(np.arange(80) < 3, table.mean(0), table)
    np.testing.assert_allclose(np.load("out.npy")[:, *cells.T], wanted, atol=1e-6)
    save_csv("other.csv", ["a", "b"], table[:, :2])
    assert "lacks 80" in refused(
        "apply", "m.retino", "other.csv", "-o", "out.npy", "--fill", "zero"
    )


def test_images_with_gaps_come_with_one_warning():
    table, _ = planted()
    fit(table)
    assert "NaN" not in retino("apply", "m.retino", "table.npy", "-o", "out.npy").stderr
    table[[3, 200], 5] = np.nan
    np.save("gaps.npy", table)
    assert retino("apply", "m.retino", "gaps.npy", "-o", "out.npy").stderr.count("hold NaN") == 1
    assert (
        "NaN" not in retino("apply", "m.retino", "gaps.npy", "-o", "o.npy", "--fill", "zero").stderr
    )


def test_pictures_go_into_a_folder_for_each_class(mixed, tmp_path):
    kinds = mixed[2]
    retino("fit", "mixed.csv", "-o", "m.retino", "--scale", "minmax")
    options = ("--image-size", "18x18", "--rgb")
    said = retino(
        "apply", "m.retino", "mixed.csv", "-o", "out/", "--classes", "kind", *options
    ).stderr
    assert "12 of the rows have no class" in said
    folders = sorted(path.name for path in (tmp_path / "out").iterdir() if path.is_dir())
    assert folders == ["%2E.", "%69ndex.csv", "%unlabelled", "=B", "T%2FNK"]
    index, images = read_csv("out/index.csv"), apply("mixed.csv", *options)
    assert [line["kind"].lstrip("'") for line in index] == list(kinds)
    for line in index:
        picture = np.asarray(Image.open(tmp_path / "out" / line["file"]))
        assert (picture == np.rint(255 * images[int(line["row"])])).all()


def test_a_failed_folder_of_classes_leaves_nothing(tmp_path):
    table = planted(rows=20)[0]
    rows = [["a" if row < 19 else "b" * 300, *values] for row, values in enumerate(table)]
    save_csv("long.csv", ["kind", *map("g{}".format, range(80))], rows)
    retino("fit", "long.csv", "-o", "m.retino")
    assert "row 19" in refused("apply", "m.retino", "long.csv", "-o", "out/", "--classes", "kind")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["long.csv", "m.retino"]


def test_tables_are_stacked_as_channels():
    table, _ = planted()
    fit(table)
    np.save("second.npy", counts().astype(np.uint16))
    np.save("short.npy", table[:-1])
    wanted = np.stack([apply("table.npy"), apply("second.npy")], -1)
    assert (apply("table.npy", "second.npy", "--stack") == wanted).all()
    for files, word in (("table.npy short.npy", "fewer"), ("short.npy table.npy", "more")):
        assert word in refused("apply", "m.retino", *files.split(), "--stack", "-o", "out.npy")
