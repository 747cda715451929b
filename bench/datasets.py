"""The public data that the benchmarks use; docs/benchmarks.md lists the folder's files."""

import argparse
import gzip
import subprocess
from collections.abc import Iterable
from itertools import product
from pathlib import Path

import numpy as np
from harness import Array
from scipy.io import loadmat

FASHION = Path("/usr/share/datasets/fashion-mnist")


def folder_argument(description: str | None) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of public data")
    folder: Path = parser.parse_args().data
    return folder.resolve()


def idx_images(path: Path) -> Array:
    pixels = np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8, offset=16)
    return pixels.reshape(-1, 28, 28)


def fashion(part: str = "t10k") -> Array:
    return idx_images(FASHION / f"{part}-images-idx3-ubyte.gz")


def all_fashion() -> Array:
    return np.vstack([fashion(), fashion("train")])


def all_fashion_labels() -> Array:
    files = (FASHION / f"{part}-labels-idx1-ubyte.gz" for part in ("t10k", "train"))
    return np.hstack(
        [np.frombuffer(gzip.decompress(file.read_bytes()), "u1", offset=8) for file in files]
    )


def components(shifts: Iterable[tuple[int, int]] = ((0, 0),)) -> Array:
    """The first 50 principal components of the 70,000 images, and of copies that are shifted."""
    images = all_fashion()
    flat = images.reshape(-1, 784).astype(np.float32)
    axes = np.linalg.eigh(np.cov(flat.T))[1][:, :-51:-1].astype(np.float32)
    copies = (np.roll(images, shift, (1, 2)).reshape(-1, 784) - flat.mean(0) for shift in shifts)
    return np.vstack([copy @ axes for copy in copies])


def million_components() -> Array:
    rows = components(product((-2, 0, 2), (-4, -2, 0, 2, 4)))
    return np.random.default_rng(0).permutation(rows)[:1_000_000]


def cells(count: int, columns: int, types: int = 30) -> Array:
    """Generated: types of unequal size, each spread along six directions of its own, in noise."""
    random = np.random.default_rng(0)
    sizes = random.multinomial(count, random.dirichlet(np.ones(types)))
    parts = [
        random.normal(size=columns) * 4 / np.sqrt(1 + np.arange(columns) / 3)
        + random.normal(size=(size, 6)) @ random.normal(0, 0.5, (6, columns))
        + random.normal(0, 0.7, (size, columns))
        for size in sizes
    ]
    return random.permutation(np.vstack(parts)).astype(np.float32)


def mnist(folder: Path) -> Array:
    return idx_images(folder / "images/mnist-images-idx3-ubyte.gz")


def grey_cifar(folder: Path) -> Array:
    grey: Array = np.load(folder / "images/cifar10-images.npy") @ [0.299, 0.587, 0.114]
    return grey


def matlab(path: Path) -> Array:
    return np.array(loadmat(path)["X"], float)


def clip(path: Path, width: int, height: int, pixels: str = "gray", before: str = "null") -> Array:
    """Frames that ffmpeg has averaged down, after a filter of its own."""
    scale = f"{before},scale={width}:{height}:flags=area"
    command = [
        "ffmpeg",
        "-v",
        "error",
        "-r",
        "1",
        "-i",
        str(path),
        "-vf",
        scale,
        "-pix_fmt",
        pixels,
    ]
    done = subprocess.run([*command, "-f", "rawvideo", "-"], capture_output=True, check=True)
    channels = () if pixels == "gray" else (3,)
    return np.frombuffer(done.stdout, np.uint8).reshape(-1, height, width, *channels)
