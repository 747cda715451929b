"""Real instruments with default options: the median and the worst of five shuffles and seeds."""

import argparse
from pathlib import Path

import harness
import numpy as np
import pandas as pd
from harness import Array, retino
from scipy.linalg import orthogonal_procrustes
from scipy.spatial import KDTree
from scipy.stats import spearmanr

FIT = ("fit", "table.npy", "-o", "model.retino")
ARRAYS = (
    "np2-shank utah96 meg-ctf273 meg-kit157 meg-neuromag102 meg-kit125 meg-neuromag306 "
    "np2-two-shanks npopto-ap np1-lfp"
).split()


def coordinates(sites: pd.DataFrame) -> Array:
    places: Array = sites[[axis for axis in "xyz" if axis in sites]].to_numpy(float)
    return places


def share_exact(found: Array, truth: Array, is_anchored: bool) -> float:
    """Without anchors, a layout counts after the best mirror and turn."""
    as_it_is = np.isclose(found, truth).all(1).mean()
    if is_anchored:
        return float(as_it_is)
    found, truth = found - found.mean(0), truth - truth.mean(0)
    nearest = KDTree(truth).query(found @ orthogonal_procrustes(found, truth)[0])[1]
    return float(max(as_it_is, np.isclose(truth[nearest], truth).all(1).mean()))


def fit_array(folder: Path, name: str, seed: int, is_anchored: bool) -> tuple[list[float], str]:
    """The exact share, the order of the depth, and the seconds; and the view."""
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
    depth = abs(spearmanr(found[:, 1], true[:, 1]).statistic)
    return [share_exact(found, true, is_anchored), depth, run.seconds], model.get("view", "")


def fit_mat(folder: Path, seed: int) -> tuple[list[float], str]:
    harness.save_shuffled(np.load(folder / "pressure-mat.npy").reshape(-1, 64, 32), seed)
    run = retino(*FIT, "--shape", "64x32", "--seed", seed)
    return [harness.score()["exact"], np.nan, run.seconds], harness.read_model().get("view", "")


def show(name: str, anchors: str, runs: list[tuple[list[float], str]]) -> None:
    figures, views = zip(*runs, strict=True)
    middle, worst = np.median(figures, 0), np.min(figures, 0)
    depth = f"{middle[1]:.3f} ({worst[1]:.3f})" if name.startswith("np") else "-"
    view = max(sorted(views), key=views.count)
    exact = f"{middle[0]:.1%} ({worst[0]:.1%})"
    harness.print_row([f"`{name}`", anchors, exact, depth, view, f"{middle[2]:.1f} s"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("names", nargs="*", default=[*ARRAYS, "pressure-mat"])
    parser.add_argument("--shuffles", type=int, default=5)
    given = parser.parse_args()
    folder, seeds = given.data.resolve() / "arrays", range(given.shuffles)
    with harness.start():
        harness.print_header("Array", "Anchors", "Exact", "Depth in order", "View", "Time")
        for name in given.names:
            if name == "pressure-mat":
                show(name, "none", [fit_mat(folder, seed) for seed in seeds])
                continue
            show(name, "3", [fit_array(folder, name, seed, True) for seed in seeds])
            if name in ARRAYS[:4]:
                show(name, "none", [fit_array(folder, name, seed, False) for seed in seeds])


if __name__ == "__main__":
    main()
