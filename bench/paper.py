"""Redraws the five figures of Le Roux et al., 2007, and prints the error against the examples."""

import argparse
import gzip
from pathlib import Path

import harness
import numpy as np
from datasets import mnist
from harness import Array
from PIL import Image, ImageDraw

METHODS = {"isomap": "Isomap", "lle": "LLE", "mds": "MDS", "mvu": "MVU", "grid": "grid"}
NORB_BYTES = 0x1E3D4C55


def read_norb(path: Path) -> Array:
    """The left camera's pictures, averaged 4x4. After its magic number, a file gives its number of
    axes and then at least three extents."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        magic, axes, count, cameras, height, width = np.frombuffer(file.read(24), "<i4").tolist()
        if magic != NORB_BYTES or axes != 4:
            raise SystemExit(f"{path} is not one of NORB's *-dat.mat files")
        pixels = np.frombuffer(file.read(min(count, 2000) * cameras * height * width), np.uint8)
    blocks = pixels.reshape(-1, cameras, height // 4, 4, width // 4, 4)
    averaged: Array = blocks[:, 0].mean((2, 4))
    return averaged


def fit(images: Array, method: str) -> float:
    harness.save_shuffled(images)
    shape = "x".join(map(str, images.shape[1:]))
    harness.retino("fit", "table.npy", "-o", "model.retino", "--method", method, "--shape", shape)
    return harness.score()["error"]


def figure(name: str = "positions") -> Image.Image:
    inputs = ["--truth", "truth.csv", "--data", "table.npy"]
    harness.retino("report", "model.retino", "-o", "figure.png", "--figure", name, *inputs)
    return Image.open("figure.png").convert("RGB")


def panel(images: Array, method: str) -> tuple[str, Image.Image]:
    error = fit(images, method)
    return f"{METHODS[method]}, {len(images):,} examples: error {error:.2f}", figure()


def save_panels(path: Path, panels: list[tuple[str, Image.Image]], across: int) -> None:
    width = max(picture.width for _, picture in panels)
    height = max(picture.height for _, picture in panels) + 110
    sheet = Image.new("RGB", (across * width, -(-len(panels) // across) * height), "white")
    for number, (title, picture) in enumerate(panels):
        left, top = number % across * width, number // across * height
        ImageDraw.Draw(sheet).text((left + 136, top + 30), title, "black", font_size=48)
        sheet.paste(picture, (left, top + 100))
    sheet.reduce(2).quantize(128).save(path)


def draw_figures(out: Path, photos: Array, digits: Array, sound: Array) -> None:
    embeddings = list(METHODS)[:4]
    save_panels(out / "1-examples.png", [panel(photos[:n], "isomap") for n in [250, 500, 2000]], 3)
    save_panels(out / "2-photographs.png", [panel(photos[:250], each) for each in embeddings], 2)
    save_panels(out / "3-digits.png", [panel(digits[:750], each) for each in embeddings], 2)
    fit(digits[:750], "isomap")
    save_panels(out / "4-rebuilt.png", [("Isomap, 750 examples", figure("samples"))], 1)
    panels = [panel(sound, "isomap"), ("Its eigenvalues", figure("spectrum"))]
    save_panels(out / "5-sound.png", panels, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--norb", type=Path, help="a *-dat.mat file, in place of the photo patches")
    parser.add_argument("--out", type=Path, default=harness.BUILD / "paper", help="for the figures")
    given = parser.parse_args()
    data, out = given.data.resolve(), given.out.resolve()
    photos = read_norb(given.norb) if given.norb else np.load(data / "images/photo-patches.npy")
    out.mkdir(parents=True, exist_ok=True)
    with harness.start():
        harness.retino("spectrogram", *sorted(data.glob("audio/*")), "-o", "sound.npy", "--log")
        digits, sound = mnist(data), np.load("sound.npy")
        draw_figures(out, photos, digits, sound)
        harness.print_header("Data", "Examples", *METHODS.values())
        for title, images, counts in [
            ("Photographs", photos, [100, 250, 500, 2000]),
            ("MNIST", digits, [250, 750, 2000, 10000]),
            ("Blues", sound, [250, len(sound)]),
        ]:
            for count in counts:
                errors = [f"{fit(images[:count], method):.2f}" for method in METHODS]
                harness.print_row([title, f"{len(images[:count]):,}", *errors])
    print(f"\nFigures: {out}")


if __name__ == "__main__":
    main()
