"""The scorecard's tables, each with its columns' true places."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import datasets
import numpy as np
import pandas as pd
from harness import Array, retino
from scipy.ndimage import gaussian_filter

# Constants and mechanisms are chosen on the first half. The second is only reported, and shares no
# instrument with the first.
TUNED_ARRAYS = (
    "np2-shank np2-two-shanks utah96 meg-ctf273 meg-kit157 meg-kit125 meg-ricoh160 eeg-biosemi64 "
    "eeg-mgh70 us-ndt64 us-pymust128 mic-uma16 fnirs-nirsport22"
).split()
HELD_OUT_ARRAYS = (
    "np1-lfp npopto-ap meg-4d248 meg-neuromag102 meg-emptyroom102 meg-neuromag306 eeg-ant63 "
    "eeg-eeglab30 eeg-eximia60 eeg-clinical19 eeg-egi257c seis-masw24 gpr-line200 thermal-d6t16 "
    "thermal-fir256 calcium-sima1024"
).split()


@dataclass
class Case:
    name: str
    table: Array
    places: pd.DataFrame
    options: tuple[str, ...] | None = None  # of a lattice; None gives the places as sites
    is_anchored: bool = True  # for sites
    is_held_out: bool = False
    is_damaged: Array | None = None  # columns that are not scored
    dead_share: float = 0  # each shuffle draws its own


def on_lattice(name: str, images: Array, shape: str | None = "own") -> Case:
    """Images in colour keep each pixel's channels together."""
    row, col = np.indices(images.shape[1:3]).reshape(2, -1)
    shape = "{}x{}".format(*images.shape[1:]) if shape == "own" else shape
    places = pd.DataFrame({"x": col, "y": row})
    table = images.reshape(len(images), -1, *images.shape[3:])
    return Case(name, table, places, ("--shape", shape) if shape else ())


def array(folder: Path, name: str) -> Case:
    places = pd.read_csv(folder / f"arrays/{name}-sites.csv").drop(columns="column")
    table = np.load(folder / f"arrays/{name}.npy")
    return Case(name, table, places, is_held_out=name in HELD_OUT_ARRAYS)


def array_by_shape(folder: Path, name: str) -> Case:
    case = array(folder, name)
    cells = case.places.rank(method="dense").astype(int) - 1
    shape = "x".join(str(side) for side in cells.max()[::-1] + 1 if side > 1)
    return replace(case, name=f"{name}, by shape", places=cells, options=("--shape", shape))


def stations(folder: Path, name: str, table: str) -> Case:
    values = pd.read_csv(folder / f"sensors/{table}.csv", index_col=0).to_numpy(float)
    sites = pd.read_csv(folder / f"sensors/{name}-sites.csv")
    x = sites["lon"] * np.cos(np.radians(sites["lat"].mean()))
    return Case(table, values, pd.DataFrame({"x": x, "y": sites["lat"]}).round(5))


def arrays(folder: Path) -> Iterator[Case]:
    for name in TUNED_ARRAYS + HELD_OUT_ARRAYS:
        yield array(folder, name)
    for name in ("mic-uma16", "us-pymust128", "seis-masw24", "thermal-d6t16"):
        yield array_by_shape(folder, name)
    cap = pd.read_csv(folder / "sensors/eeg64-sites.csv")[["x", "y", "z"]]
    for path in ("sensors/eeg64.edf", "more/eeg64-other-run.edf"):
        retino("convert", folder / path, "-o", "eeg.npy")
        yield Case(Path(path).stem, np.load("eeg.npy"), cap)
    yield stations(folder, "colorado", "colorado-rain")
    yield replace(stations(folder, "ozone", "ozone"), is_held_out=True)


def images(folder: Path) -> Iterator[Case]:
    cifar = datasets.grey_cifar(folder)
    yield on_lattice("CIFAR, 1,000", cifar[:1000])
    yield on_lattice("CIFAR, 50", cifar[:50])
    yield on_lattice("Fashion-MNIST", datasets.fashion())
    yield on_lattice("MNIST", datasets.mnist(folder))
    yield on_lattice("ERA5", np.load(folder / "sensors/era5-uk-temperature.npy"))
    yield on_lattice("Frey faces", np.load(folder / "images/frey-faces.npy").reshape(-1, 28, 20))
    held_out = {
        "photo patches": np.load(folder / "images/photo-patches.npy").reshape(-1, 27, 27),
        "COIL-20": datasets.matlab(folder / "images/coil20.mat").reshape(-1, 32, 32),
        "Isomap faces": np.load(folder / "manifolds/isomap-faces.npy").reshape(-1, 32, 32),
        "sea temperature": np.load(folder / "more/sea-temperature.npy"),
        "pressure-mat": np.load(folder / "arrays/pressure-mat.npy").reshape(-1, 64, 32),
    }
    for name, frames in held_out.items():
        yield replace(on_lattice(name, frames), is_held_out=True)


def moved(frames: Array, pixels: int, down: bool = True) -> Array:
    """Each frame a moment later, up to so many pixels away."""
    corners = np.random.default_rng(0).integers(2 * pixels + 1, size=(len(frames), 2))
    corners[:, 0] = corners[:, 0] if down else pixels
    wide = np.pad(frames, [(0, 0), (pixels, pixels), (pixels, pixels)], "reflect")
    return np.array(
        [each[y : y + 32, x : x + 32] for each, (y, x) in zip(wide, corners, strict=True)]
    )


def with_flaws(frames: Array, seed: int = 0) -> Array:
    """Each pixel has 10% of gain and of offset, and each value a noise of 2 levels."""
    random = np.random.default_rng(seed)
    gain, offset = random.normal(0, 0.1, (2, *frames.shape[1:]))
    noise = random.normal(0, 2, frames.shape)
    return np.asarray(frames * (1 + gain) + offset * frames.std() + noise, np.float32)


def cameras(folder: Path) -> Iterator[Case]:
    """Real clips, a handful of photographs, and sensors with two kinds of pixel."""
    bikes = partial(datasets.clip, folder / "video/bikes.mp4")
    colour = np.load(folder / "images/cifar10-images.npy").reshape(-1, 32, 32, 3)
    grey, (row, col) = datasets.grey_cifar(folder), np.indices((32, 32))
    tuned = {
        "bikes": bikes(48, 36),
        "bikes, 160x120": bikes(160, 120),
        "bikes, 160x120 in colour": bikes(160, 120, "rgb24"),
        "bikes, turned": bikes(40, 40, before="rotate=0.6,crop=190:190"),
        "bikes, with gain, offset and noise": with_flaws(bikes(48, 36)),
        "bikes, interlaced": np.where(np.arange(36)[:, None] % 2, *pairs(bikes(48, 36))),
        "Megamind": datasets.clip(folder / "video/Megamind.avi", 48, 36),
        "cup": datasets.clip(folder / "video/cup.mp4", 48, 36),
        "CIFAR, 20": grey[:20],
        "CIFAR, 10 in colour": colour[:10],
        "CIFAR, a Bayer mosaic": colour[:1000, row, col, row % 2 + col % 2],
        "CIFAR, in chessboard halves": np.where((row + col) % 2, moved(grey, 2), grey)[:1500],
    }
    held_out = {
        "photo patches, 20": np.load(folder / "images/photo-patches.npy").reshape(-1, 27, 27)[:20],
        "Megamind, 96x72 in colour": datasets.clip(folder / "video/Megamind.avi", 96, 72, "rgb24"),
    }
    for name, frames in (tuned | held_out).items():
        yield replace(on_lattice(name, frames), is_held_out=name in held_out)


def pairs(frames: Array) -> tuple[Array, Array]:
    return frames[1:], frames[:-1]


def rolled(frames: Array, *axes: int) -> Array:
    random = np.random.default_rng(0)
    return np.array([np.roll(each, random.integers(32, size=len(axes)), axes) for each in frames])


def spoilt_images(folder: Path) -> Iterator[Case]:
    """Tables that are not one whole, flat sheet of the given shape."""
    first, second = np.split(datasets.grey_cifar(folder)[:2000], 2)
    random, (row, col) = np.random.default_rng(0), np.indices((32, 32))
    noise = random.normal(first.mean(), first.std(), first.shape)
    damages: list[tuple[str, Array, Array | float]] = [
        ("a missing column", col == 20, np.nan),
        ("a cross of noise", (row == 12) | (col == 20), noise),
        ("two constant rows", (row == 15) | (row == 16), 0),
        ("10% dead", random.permutation(1024).reshape(32, 32) < 102, 0),
    ]
    for name, is_dead, fill in damages:
        case = on_lattice(f"CIFAR, {name}", np.where(is_dead, fill, first), None)
        yield replace(case, is_damaged=is_dead.ravel())
    yield on_lattice("CIFAR as 16x64", first, "16x64")
    yield on_lattice("CIFAR of 28x28 as 14x56", first[:, :28, :28], "14x56")
    yield on_lattice("CIFAR as 30x35", first, "30x35")
    tables = {
        "a cylinder": rolled(first, 1),
        "a torus": rolled(first, 0, 1),
        "two images interlaced": np.where(row % 2, second, first),
        "interlaced, moved by 1": np.where(row % 2, moved(first, 1), first),
        "interlaced, moved by 6": np.where(row % 2, moved(first, 6), first),
        "odd lines moved sideways": np.where(row % 2, moved(first, 4, down=False), first),
        "a mirror ghost of 30%": first + 0.3 * first[:, :, ::-1],
        "a mirror ghost of 100%": first + first[:, :, ::-1],
        "two sensors": np.dstack([first[:, :, :24], second[:, :, :8]]),
    }
    for name, frames in tables.items():
        yield on_lattice(f"CIFAR, {name}", frames, None)
    field = gaussian_filter(random.normal(size=(1000, 36, 36)), (0, 1, 1))
    smeared = sum(np.roll(field, (step, step), (1, 2)) for step in range(-1, 2))
    yield on_lattice("a field blurred along a diagonal", np.array(smeared)[:, 6:-6, 6:-6], None)


def misleading_arrays(folder: Path) -> Iterator[Case]:
    for name in ("np2-shank", "utah96", "meg-kit157", "eeg-mgh70"):
        yield replace(array(folder, name), name=f"{name}, no anchors", is_anchored=False)
    case = array(folder, "fnirs-nirsport22")
    table = case.table - case.table.mean(1, keepdims=True)
    yield replace(case, name=f"{case.name}, less each row's mean", table=table)
    random = np.random.default_rng(0)
    sites = pd.DataFrame(random.random((4000, 2)).round(6), columns=["x", "y"])
    yield Case("noise on 4,000 sites", random.normal(size=(300, 4000)), sites, is_anchored=False)


def all_cases(folder: Path) -> Iterator[Case]:
    for case in (*arrays(folder), *images(folder)):
        yield case
        yield replace(case, name=f"{case.name}, 5% dead", dead_share=0.05)
    yield from cameras(folder)
    yield from misleading_arrays(folder)
    yield from spoilt_images(folder)
