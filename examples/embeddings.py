"""Six embeddings of public data, drawn into embeddings.png.

    python examples/embeddings.py DATA_FOLDER

Needs Matplotlib and bench/requirements.txt; docs/benchmarks.md lists the folder's files."""

import gzip
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.offsetbox import AnnotationBbox, OffsetImage
from numpy.typing import NDArray
from scipy.io import loadmat
from sklearn.datasets import make_swiss_roll
from sklearn.linear_model import LinearRegression

Array = NDArray[Any]
RETINO = Path(__file__).resolve().parents[1] / "build/retino"


def embed(data: Array | Path, options: str) -> Array:
    with tempfile.TemporaryDirectory() as folder:
        if not isinstance(data, Path):
            np.save(f"{folder}/table.npy", data)
            data = Path(folder, "table.npy")
        output = f"{folder}/points.npy"
        subprocess.run(
            [RETINO, "embed", data, "-o", output, "--quiet", *options.split()], check=True
        )
        points: Array = np.load(output)
        return points


def draw_thumbnails(axes: Axes, points: Array, images: Array) -> None:
    axes.scatter(points[:, 0], points[:, 1], s=3)
    tiles = np.floor((points - points.min(0)) / np.ptp(points, axis=0) * 6.99)[:, :2]
    for row in np.unique(tiles, axis=0, return_index=True)[1]:
        picture = OffsetImage(images[row], cmap="gray", zoom=0.8)
        axes.add_artist(AnnotationBbox(picture, tuple(points[row, :2]), frameon=False))


def noisy_roll(axes: Axes, _: Path) -> str:
    table, along = make_swiss_roll(2000, noise=0.8, random_state=0)
    points = embed(table, "--prune")
    axes.scatter(points[:, 0], points[:, 1], c=along, s=4)
    return "A noisy swiss roll: --prune"


def europe(axes: Axes, folder: Path) -> str:
    path = folder / "manifolds/eurodist.csv"
    cities = list(pd.read_csv(path, index_col=0).index)
    points = embed(path, "--distances --method stress")
    points *= np.sign(points[[cities.index("Athens"), cities.index("Stockholm")], [0, 1]])
    axes.scatter(points[:, 0], points[:, 1], s=8)
    for city, point in zip(cities, points, strict=True):
        axes.annotate(city, point, fontsize=8)
    return "Road distances: --distances --method stress"


def rendered_faces(axes: Axes, folder: Path) -> str:
    path = folder / "manifolds/isomap-faces.npy"
    points = embed(path, "--neighbors 6 --dims 3")
    for name, values in pd.read_csv(folder / "manifolds/isomap-faces-poses.csv").items():
        explained = LinearRegression().fit(points, values).score(points, values)
        print(f"Isomap faces, {name}: R² = {explained:.3f}")
    draw_thumbnails(axes, points, np.load(path).reshape(-1, 32, 32))
    return "Isomap faces: --neighbors 6 --dims 3"


def frey_faces(axes: Axes, folder: Path) -> str:
    path = folder / "images/frey-faces.npy"
    points = embed(path, "--method lle --neighbors 12")
    draw_thumbnails(axes, points, np.load(path).reshape(-1, 28, 20))
    return "Frey faces: --method lle --neighbors 12"


def twos(axes: Axes, folder: Path) -> str:
    pixels = gzip.decompress((folder / "images/mnist-images-idx3-ubyte.gz").read_bytes())
    labels = gzip.decompress((folder / "images/mnist-labels-idx1-ubyte.gz").read_bytes())
    images = np.frombuffer(pixels, np.uint8, offset=16).reshape(-1, 28, 28)
    images = images[np.frombuffer(labels, np.uint8, offset=8) == 2]
    draw_thumbnails(axes, embed(images, "--neighbors 7"), images)
    return "MNIST 2s: --neighbors 7"


def newsgroups(axes: Axes, folder: Path) -> str:
    file = loadmat(folder / "manifolds/newsgroups.mat")
    rarity = np.log(len(file["X"]) / (1 + (file["X"] > 0).sum(0)))
    points = embed(np.log1p(file["X"], dtype=float) * rarity, "--metric cosine")
    axes.scatter(points[:, 0], points[:, 1], c=file["Y"].ravel(), s=4, cmap="cividis")
    return "Two newsgroups, by tf-idf: --metric cosine"


def main() -> None:
    figure, panels = plt.subplots(2, 3, figsize=(16, 10), layout="constrained")
    examples = (noisy_roll, europe, rendered_faces, frey_faces, twos, newsgroups)
    for axes, example in zip(panels.flat, examples, strict=True):
        axes.set_title(example(axes, Path(sys.argv[1])))
    figure.savefig("embeddings.png", dpi=90)


if __name__ == "__main__":
    main()
