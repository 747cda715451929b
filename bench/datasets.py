"""The public data that the benchmarks use; docs/benchmarks.md lists the folder's files."""

import argparse
import gzip
import subprocess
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
