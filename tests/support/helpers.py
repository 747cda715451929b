"""Made-up data, reference measures, and the command under test."""

import gzip
import itertools
import json
import os
import subprocess
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter

ROOT = Path(__file__).parents[2]
COMMAND = ROOT / os.environ.get("RETINO_COMMAND", "build/retino")
FIXTURES = ROOT / "tests/fixtures"
FASHION = Path("/usr/share/datasets/fashion-mnist/t10k-images-idx3-ubyte.gz")


def retino(*arguments, status=0, **options):
    done = subprocess.run(
        [COMMAND, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=120,
        **options,
    )
    assert done.returncode == status, done.stderr
    return done


def refused(*arguments, status=1, **options):
    """The message of a command that must fail."""
    return retino(*arguments, status=status, **options).stderr


def smooth_fields(rows, *shape, seed=0, sigma=0.8):
    """A table whose rows are blurred noise, with the columns in their true order."""
    noise = np.random.default_rng(seed).normal(size=(rows, *(side + 6 for side in shape)))
    blurred = gaussian_filter(noise, (0, *(sigma for _ in shape)))
    return blurred[(slice(None), *(slice(3, -3) for _ in shape))].reshape(rows, -1)


def fashion(rows=10000):
    pixels = np.frombuffer(gzip.decompress(FASHION.read_bytes()), np.uint8, offset=16)
    return pixels.reshape(-1, 784)[:rows]


def shuffled(table, shape, seed=0):
    """The table with its columns shuffled, and each column's true cell."""
    order = np.random.default_rng(seed).permutation(table.shape[1])
    return table[:, order], np.column_stack(np.unravel_index(order, shape))


def exact_columns(cells, truth):
    """Which columns coincide with the truth under the best mirror, turn and shift."""
    best = np.zeros(len(cells), bool)
    for order in itertools.permutations(range(cells.shape[1])):
        for signs in itertools.product((1, -1), repeat=cells.shape[1]):
            shifts = cells[:, order] * signs - truth
            values, counts = np.unique(shifts, axis=0, return_counts=True)
            if counts.max() > best.sum():
                best = (shifts == values[counts.argmax()]).all(1)
    return best


def read_model(path):
    with np.load(path) as file:
        facts = json.loads(file["model.json"])
        return facts | {name: file[name] for name in facts["arrays"]}


def fit(table, *options):
    """Saves the table as table.npy and fits it to model.retino."""
    np.save("table.npy", table)
    done = retino("fit", "table.npy", "-o", "model.retino", *options)
    return read_model("model.retino") | {"stdout": done.stdout, "stderr": done.stderr}


def apply(table, *options):
    np.save("rows.npy", table)
    retino("apply", "model.retino", "rows.npy", "-o", "images.npy", *options)
    return np.load("images.npy")


def convert(*arguments, **options):
    retino("convert", *arguments, "-o", "converted.npy", **options)
    return np.load("converted.npy")


def peak_kib(*arguments):
    measure = ["/usr/bin/time", "-f", "%M", COMMAND, *map(str, arguments), "--quiet"]
    return int(subprocess.run(measure, capture_output=True, check=True).stderr.split()[-1])


def embed(table, *options):
    """Saves the table as table.npy and embeds it, with the model in model.retino."""
    np.save("table.npy", table)
    done = retino("embed", "table.npy", "-o", "points.npy", "--model", "model.retino", *options)
    model = read_model("model.retino")
    np.testing.assert_array_equal(np.load("points.npy"), model["points"])
    assert np.isfinite(model["points"]).all()
    return model | {"stdout": done.stdout, "stderr": done.stderr}


def assert_same_axes(points, expected, tolerance=1e-4):
    signs = np.sign((points * expected).sum(0))
    np.testing.assert_allclose(points * signs, expected, atol=tolerance * np.abs(expected).max())


ODD_NAMES = ["</script><b>", "a&b", "=1+1", "../x", "温度"]


def save_named(path):
    """A 3x4 grid whose first columns have names that could be taken for something else."""
    names = ODD_NAMES + [f"s{column}" for column in range(7)]
    np.savetxt(path, smooth_fields(400, 3, 4), "%.4f", ",", header=",".join(names), comments="")


def hexagons(rows, cols):
    """The (y, x) of each cell, with odd rows to the right."""
    row, col = np.mgrid[:rows, :cols].reshape(2, -1)
    return np.column_stack([row * np.sqrt(0.75), col + row % 2 / 2])


def seen_at(places, rows=800, seed=0):
    """A table of a smooth random field, with a column for each place."""
    distances = np.linalg.norm(places[:, None] - places, axis=-1)
    root = np.linalg.cholesky((1 + distances) * np.exp(-distances) + 1e-3 * np.eye(len(places)))
    return np.random.default_rng(seed).normal(size=(rows, len(places))) @ root.T


def save_places(path, places, **fields):
    """Places are in the order of a shape's axes."""
    fields |= dict(zip("xyz", np.transpose(places)[::-1].tolist(), strict=False))
    lines = [fields, *zip(*fields.values(), strict=True)]
    Path(path).write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
