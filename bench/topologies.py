"""Tables that are not one flat sheet: what is recovered, what is said, and what is called sure."""

from collections.abc import Iterator
from pathlib import Path

import datasets
import harness
import numpy as np
from harness import Array
from reliability import Case, measure, own_shape


def rolled(images: Array, *axes: int) -> Array:
    random = np.random.default_rng(0)
    return np.array([np.roll(each, random.integers(32, size=len(axes)), axes) for each in images])


def moved(images: Array, pixels: int) -> Array:
    """Each image a moment later, up to so many pixels away in any direction."""
    random = np.random.default_rng(0)
    wide = np.pad(images, [(0, 0), (pixels, pixels), (pixels, pixels)], "reflect")
    corners = random.integers(2 * pixels + 1, size=(len(images), 2))
    return np.array(
        [each[y : y + 32, x : x + 32] for each, (y, x) in zip(wide, corners, strict=True)]
    )


def interlaced(even: Array, odd: Array) -> Array:
    return np.where(np.arange(32)[:, None] % 2, odd, even)


def tables(folder: Path) -> Iterator[tuple[str, Array]]:
    first, second = np.split(datasets.grey_cifar(folder)[:2000].astype(float), 2)
    yield "Cylinder", rolled(first, 1)
    yield "Cylinder, 12x32", rolled(first, 1)[:, :12]
    yield "Torus", rolled(first, 0, 1)
    yield "Interlaced, two images", interlaced(first, second)
    for pixels in (1, 2, 6):
        yield f"Interlaced, moved by up to {pixels}", interlaced(first, moved(first, pixels))
    for share in (0.1, 0.3, 0.5, 0.8, 1):
        yield f"Mirror ghost of {share:.0%}", first + share * first[:, :, ::-1]
    yield "Two sensors, 32x32 each", np.dstack([first, second])
    yield "Two sensors, 32x16 each", np.dstack([first[:, :, :16], second[:, :, :16]])
    yield "Two sensors, 32x24 and 32x8", np.dstack([first[:, :, :24], second[:, :, :8]])
    yield "Two sensors, 32x30 and 32x2", np.dstack([first[:, :, :30], second[:, :, :2]])


def main() -> None:
    folder = datasets.folder_argument(__doc__)
    with harness.start():
        harness.print_header("Data", "Verdict", "Exact", "Sure", "Right of those")
        for name, images in tables(folder):
            measure(Case(name, images))
            measure(Case(f"{name}, with `--shape`", images, own_shape(images)))


if __name__ == "__main__":
    main()
