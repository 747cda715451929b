"""Lines, volumes, colour, fibre bundles, scattered sensors and map checks, over five shuffles."""

import json
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import datasets
import harness
import numpy as np
import pandas as pd
from harness import Array, retino
from scipy.ndimage import gaussian_filter, map_coordinates
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist
from scipy.stats.qmc import PoissonDisk
from skimage import color, data

SEEDS = range(5)
FIT = ("fit", "table.npy", "-o", "model.retino")
PHOTOGRAPHS = ("astronaut", "camera", "chelsea", "coffee", "rocket", "brick", "grass", "gravel")
Case = Callable[[int], tuple[list[float], float]]


def crops(count: int, height: int, width: int) -> Array:
    random = np.random.default_rng(0)
    photos = [getattr(data, name)() for name in PHOTOGRAPHS]
    photos = [color.rgb2gray(photo) if photo.ndim == 3 else photo / 255 for photo in photos]
    cut = []
    for index in range(count):
        photo = photos[index % len(photos)]
        top, left = random.integers(np.subtract(photo.shape, (height, width)) + 1)
        cut.append(photo[top : top + height, left : left + width])
    return np.array(cut)


def shuffle(table: Array, seed: int) -> Array:
    order = np.random.default_rng(seed).permutation(table.shape[1])
    np.save("table.npy", table[:, order])
    return order


def save_places(path: str, places: Array, columns: Array | None = None) -> None:
    """Places are (x, y) or (x, y, z)."""
    frame = pd.DataFrame(places, columns=list("xyz"[: places.shape[1]]))
    (frame if columns is None else frame.assign(column=columns)).to_csv(path, index=False)


def lattice(images: Array, seed: int, *options: object) -> tuple[list[float], float]:
    order = shuffle(images.reshape(len(images), -1), seed)
    cells = np.column_stack(np.unravel_index(order, images.shape[1:])[::-1])
    save_places("truth.csv", cells, np.arange(len(order)))
    run = retino(*FIT, "--seed", seed, *options)
    return [harness.score()["exact"]], run.seconds


def outline(images: Array, is_inside: Array, seed: int) -> tuple[list[float], float]:
    order = shuffle(images[:, is_inside], seed)
    save_places("truth.csv", np.argwhere(is_inside)[order, ::-1], np.arange(len(order)))
    run = retino(*FIT, "--seed", seed)
    return [harness.score()["exact"]], run.seconds


def colour(images: Array, seed: int) -> tuple[list[float], float]:
    order = shuffle(images.reshape(len(images), -1), seed)
    row, col, channel = np.unravel_index(order, images.shape[1:])
    save_places("truth.csv", np.column_stack([col, row]), np.arange(len(order)))
    run = retino(*FIT, "--seed", seed, "--channels", 3)
    named_rightly = (harness.read_model()["channel"] == channel).mean()
    return [harness.score()["exact"], named_rightly], run.seconds


def bundle(photos: Array) -> tuple[Array, Array, Array]:
    """3,000 fibres in a disc as wide as the photographs: signals, places and which are live."""
    random = np.random.default_rng(0)
    row, col = np.mgrid[-40:41, -40:41].reshape(2, -1)
    places = np.column_stack([col + row % 2 / 2, row * np.sqrt(0.75)])
    places = places[np.argsort(np.hypot(*(places - [0.2, 0.1]).T))[:3000]]
    pixels = (places / np.abs(places).max() + 1) / 2 * (photos.shape[1] - 1)
    seen = np.array([map_coordinates(photo, pixels.T, order=1) for photo in photos])
    is_live = random.permutation(3000) >= 30
    return seen * random.lognormal(0, 0.3, 3000) * is_live, places, is_live


def loose_bundle(photos: Array) -> tuple[Array, Array, Array]:
    """Fibres that lie at random in a disc, but do not overlap."""
    places = PoissonDisk(2, radius=0.025, rng=0).fill_space()
    places = places[np.hypot(*(places - 0.5).T) < 0.5]
    pixels = places.T * (photos.shape[1] - 1)
    seen = np.array([map_coordinates(photo, pixels, order=1) for photo in photos])
    return seen, places, np.ones(len(places), bool)


def fibres(made: tuple[Array, Array, Array], seed: int, *options: str) -> tuple[list[float], float]:
    table, places, is_live = made
    order = shuffle(table, seed)
    save_places("sites.csv", places)
    save_places("truth.csv", places[order][is_live[order]], np.flatnonzero(is_live[order]))
    run = retino(*FIT, "--seed", seed, *options)
    return [harness.score()["exact"]], run.seconds


def sensors(folder: Path) -> Iterator[tuple[str, Array, Array]]:
    """Each set's name, table and places on a plane, with longitude to scale."""
    retino("convert", folder / "sensors/eeg64.edf", "-o", "eeg.npy")
    cap = pd.read_csv(folder / "sensors/eeg64-sites.csv")
    yield "EEG", np.load("eeg.npy"), cap[["x2d", "y2d"]].to_numpy()
    for name, file, sites in [("ozone", "ozone", "ozone"), ("rain", "colorado-rain", "colorado")]:
        table = pd.read_csv(folder / f"sensors/{file}.csv", index_col=0).to_numpy()
        places = pd.read_csv(folder / f"sensors/{sites}-sites.csv")[["lon", "lat"]].to_numpy()
        yield name, table, places * [np.cos(np.radians(places[:, 1].mean())), 1]


def free(table: Array, places: Array, seed: int) -> tuple[list[float], float]:
    """The error over the root mean square radius, and the share placed; ours, then published."""
    order = shuffle(table, seed)
    figures: list[float] = []
    for options in (("--method", "isomap"), ("--shape", "free", "--dims", "2")):
        run = retino(*FIT, "--seed", seed, *options)
        positions = harness.read_model()["positions"]
        placed = ~np.isnan(positions[:, 0])
        error = np.sqrt(procrustes(places[order][placed], positions[placed])[2])
        figures = [error, placed.mean(), *figures]
    return figures, run.seconds


def cap(table: Array, sites: Array, seed: int) -> tuple[list[float], float]:
    """Three anchors at random. Within one site: no farther than the fourth nearest lies."""
    order = shuffle(table, seed)
    save_places("sites.csv", sites)
    save_places("anchors.csv", sites[order[:3]], np.arange(3))
    run = retino(*FIT, "--seed", seed, "--sites", "sites.csv", "--anchors", "anchors.csv")
    found, distances = harness.read_model()["site"][3:], cdist(sites, sites)
    is_near = distances[order[3:], found] <= np.sort(distances)[order[3:], 4]
    return [(found == order[3:]).mean(), is_near.mean()], run.seconds


def faults(table: Array) -> set[tuple[object, ...]]:
    np.save("table.npy", table)
    command = [str(harness.BUILD / "retino"), "check", "table.npy", "--map", "map.csv", "--json"]
    found = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)["faults"]
    return {(fault["kind"], *fault["columns"]) for fault in found}


def check(name: str, table: Array, places: Array) -> None:
    """Two columns swapped, one dead and two bridged, at random, in each of 20 trials."""
    order = shuffle(table, 0)
    table = table[:, order].astype(float)
    save_places("map.csv", places[order], np.arange(len(order)))
    complaints, exact, found, false = faults(table), 0, 0, 0
    sound = [at for at in range(len(order)) if not any(at in fault for fault in complaints)]
    for seed in range(20):
        a, b, dead, c, d = np.random.default_rng(seed).permutation(sound)[:5].tolist()
        broken = table.copy()
        broken[:, [a, b]], broken[:, dead] = table[:, [b, a]], 0
        broken[:, [c, d]] = table[:, [c, d]].mean(1, keepdims=True)
        made = {("swapped", *sorted([a, b])), ("dead", dead), ("bridged", *sorted([c, d]))}
        named = faults(broken) - complaints
        exact, found, false = (
            exact + (named == made),
            found + len(named & made),
            false + len(named - made),
        )
    harness.print_row([name, len(complaints), f"{exact} of 20", f"{found} of 60", false])


def show(name: str, case: Case, form: str) -> None:
    figures, seconds = zip(*map(case, SEEDS), strict=True)
    middle, low, high = np.median(figures, 0), np.min(figures, 0), np.max(figures, 0)
    spread = (form + " to " + form).format(low[0], high[0])
    harness.print_row([name, *map(form.format, middle), spread, f"{np.median(seconds):.2f} s"])


def show_lattices(folder: Path) -> None:
    cifar = np.load(folder / "images/cifar10-images.npy")[:1000]
    grey = datasets.grey_cifar(folder)[:1000]
    noise = np.random.default_rng(0).normal(size=(1500, 12, 14, 16))
    volume = gaussian_filter(noise, (0, 1, 1, 1))[:, 3:-3, 3:-3, 3:-3]
    row, col = np.mgrid[:32, :32]
    sea = (np.hypot(row - 15.5, col - 15.5) < 16) & (np.hypot(row - 12, col - 19) > 5)
    loose = loose_bundle(crops(1000, 64, 64))
    sharp, coarse = bundle(crops(1000, 64, 64)), bundle(grey)
    cases: dict[str, Case] = {
        "Line of 120, 600 photo strips": lambda seed: lattice(
            crops(600, 1, 120)[:, 0], seed, "--shape", 120
        ),
        "Volume 6x8x10, 1,500 examples": lambda seed: lattice(volume, seed, "--shape", "6x8x10"),
        "CIFAR, a disc with an island, no `--shape`": partial(outline, grey, sea),
        "Bundle on 64x64 photographs, `--hex`": lambda seed: fibres(sharp, seed, "--hex"),
        "The same, `--sites`": lambda seed: fibres(sharp, seed, "--sites", "sites.csv"),
        f"{len(loose[1])} fibres packed at random, `--sites`": lambda seed: fibres(
            loose, seed, "--sites", "sites.csv"
        ),
        "Bundle on CIFAR (3 fibres per pixel), `--hex`": lambda seed: fibres(coarse, seed, "--hex"),
    }
    harness.print_header("Data", "Exact", "Range", "Time")
    for name, case in cases.items():
        show(name, case, "{:.1%}")
    harness.print_header("Data", "Right site", "Right colour", "Range", "Time")
    show("CIFAR in colour, 1,000 images", partial(colour, cifar), "{:.1%}")


def show_sensors(folder: Path) -> None:
    sets = list(sensors(folder))
    harness.print_header(
        "Data", "Free: error", "Placed", "Published: error", "Placed", "Range", "Time"
    )
    for name, table, places in sets:
        show(name, partial(free, table, places), "{:.3f}")
    harness.print_header("EEG, 3 anchors", "Exact", "Within one site", "Range", "Time")
    in_space = pd.read_csv(folder / "sensors/eeg64-sites.csv")[["x", "y", "z"]].to_numpy()
    show("Sites in space", partial(cap, sets[0][1], in_space), "{:.0%}")
    show("Sites on a plane", partial(cap, *sets[0][1:]), "{:.0%}")
    harness.print_header("Map", "Complaints when right", "Exactly the faults", "Found", "False")
    grids = {
        "CIFAR, 16x16": datasets.grey_cifar(folder)[:1000, 8:24, 8:24],
        "Fashion-MNIST, 16x16": datasets.fashion()[:2000, 6:22, 6:22],
        "ERA5, 16x16": np.load(folder / "sensors/era5-uk-temperature.npy")[:, 8:24, 16:32],
    }
    for name, images in grids.items():
        check(name, images.reshape(len(images), -1), np.argwhere(np.ones((16, 16))))
    for name, table, places in sets:
        check(name, table, places)


def main() -> None:
    folder = datasets.folder_argument(__doc__)
    with harness.start():
        show_lattices(folder)
        show_sensors(folder)


if __name__ == "__main__":
    main()
