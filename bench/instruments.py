"""Real instruments with default options: the median and the worst of five shuffles and seeds."""

import argparse
from dataclasses import dataclass
from pathlib import Path

import accuracy
import harness
import numpy as np
import pandas as pd
from harness import Array, retino
from scipy.linalg import orthogonal_procrustes
from scipy.spatial import KDTree
from scipy.stats import spearmanr

SURE = 0.9
FIT = ("fit", "table.npy", "-o", "model.retino")
ARRAYS = (
    "np2-shank utah96 meg-ctf273 meg-kit157 meg-neuromag102 meg-kit125 meg-neuromag306 "
    "np2-two-shanks npopto-ap np1-lfp"
).split()


def coordinates(sites: pd.DataFrame) -> Array:
    places: Array = sites[[axis for axis in "xyz" if axis in sites]].to_numpy(float)
    return places


def exact_columns(found: Array, truth: Array, is_anchored: bool) -> Array:
    """Without anchors, a layout counts after the best mirror and turn."""
    as_it_is = np.asarray(np.isclose(found, truth).all(1))
    if is_anchored:
        return as_it_is
    found, truth = found - found.mean(0), truth - truth.mean(0)
    nearest = KDTree(truth).query(found @ orthogonal_procrustes(found, truth)[0])[1]
    turned: Array = np.isclose(truth[nearest], truth).all(1)
    return max(as_it_is, turned, key=np.sum)


@dataclass
class Fit:
    is_right: Array  # for each column but the anchors, like the next
    confidence: Array
    depth: float  # Spearman's correlation with the true one
    seconds: float
    view: str


def fit_array(folder: Path, name: str, seed: int, is_anchored: bool) -> Fit:
    table, sites = np.load(folder / f"{name}.npy"), pd.read_csv(folder / f"{name}-sites.csv")
    order = np.random.default_rng(seed).permutation(len(sites))
    np.save("table.npy", table[:, order])
    sites.drop(columns="column").to_csv("sites.csv", index=False)
    truth = sites.iloc[order].assign(column=range(len(order)))
    anchors = truth.groupby("shank").head(3) if "shank" in truth else truth.head(3)
    anchors.to_csv("anchors.csv", index=False)
    options = ("--anchors", "anchors.csv") if is_anchored else ()
    run = retino(*FIT, "--sites", "sites.csv", "--seed", seed, *options)
    model = harness.read_model()
    is_scored = ~truth["column"].isin(anchors["column"] if is_anchored else []).to_numpy()
    found, true = coordinates(sites)[model["site"]][is_scored], coordinates(truth)[is_scored]
    return Fit(
        exact_columns(found, true, is_anchored),
        model["confidence"][is_scored],
        abs(spearmanr(found[:, 1], true[:, 1]).statistic),
        run.seconds,
        model.get("view", "plain values"),
    )


def fit_mat(folder: Path, seed: int) -> Fit:
    images = np.load(folder / "pressure-mat.npy").reshape(-1, 64, 32)
    order, truth = harness.save_shuffled(images, seed)
    run = retino(*FIT, "--shape", "64x32", "--seed", seed)
    model, varies = harness.read_model(), np.ptp(images, axis=0).ravel()[order] > 0
    is_right = accuracy.exact_columns(model["cells"][varies], truth[varies])
    view = model.get("view", "plain values")
    return Fit(is_right, model["confidence"][varies], np.nan, run.seconds, view)


def pool(fits: list[Fit]) -> tuple[Array, Array]:
    return (
        np.concatenate([fit.confidence for fit in fits]),
        np.concatenate([fit.is_right for fit in fits]),
    )


def show(name: str, anchors: str, fits: list[Fit]) -> list[Fit]:
    figures = [[fit.is_right.mean(), fit.depth, fit.seconds] for fit in fits]
    middle, worst = np.median(figures, 0), np.min(figures, 0)
    depth = f"{middle[1]:.3f} ({worst[1]:.3f})" if name.startswith("np") else "-"
    views = sorted(fit.view for fit in fits)
    confidence, is_right = pool(fits)
    of_sure = is_right[confidence >= SURE]
    sure = [f"{len(of_sure) / len(is_right):.0%}", f"{of_sure.mean():.1%}" if len(of_sure) else "-"]
    exact, view = f"{middle[0]:.1%} ({worst[0]:.1%})", max(views, key=views.count)
    harness.print_row([f"`{name}`", anchors, exact, depth, *sure, view, f"{middle[2]:.1f} s"])
    return fits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("names", nargs="*", default=[*ARRAYS, "pressure-mat"])
    parser.add_argument("--shuffles", type=int, default=5)
    given = parser.parse_args()
    folder, seeds = given.data.resolve() / "arrays", range(given.shuffles)
    with harness.start():
        titles = ("Exact", "Depth in order", "Sure", "Right of those", "View", "Time")
        harness.print_header("Array", "Anchors", *titles)
        fits: list[Fit] = []
        for name in given.names:
            if name == "pressure-mat":
                fits += show(name, "none", [fit_mat(folder, seed) for seed in seeds])
                continue
            fits += show(name, "3", [fit_array(folder, name, seed, True) for seed in seeds])
            if name in ARRAYS[:4]:
                fits += show(name, "none", [fit_array(folder, name, seed, False) for seed in seeds])
        harness.print_reliability(*pool(fits))


if __name__ == "__main__":
    main()
