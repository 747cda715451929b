"""Fits every real set with default options, clean and with dead channels, and scores the layouts
and their confidence. No constant or mechanism of a fit enters or stays without it."""

import argparse
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import accuracy
import harness
import numpy as np
import pandas as pd
from harness import Array, retino
from scipy.linalg import orthogonal_procrustes
from scipy.spatial import KDTree
from scorecard_cases import Case, all_cases

SURE = 0.9
ANCHORS = 3


def coordinates(sites: pd.DataFrame) -> Array:
    places: Array = sites[[axis for axis in "xyz" if axis in sites]].to_numpy(float)
    return places


def exact_columns(found: Array, truth: Array, is_oriented: bool) -> Array:
    """A layout that leaves a symmetry open counts after the best mirror and turn."""
    as_it_is = np.asarray(np.isclose(found, truth).all(1))
    if is_oriented:
        return as_it_is
    found, truth = found - found.mean(0), truth - truth.mean(0)
    nearest = KDTree(truth).query(found @ orthogonal_procrustes(found, truth)[0])[1]
    turned: Array = np.isclose(truth[nearest], truth).all(1)
    return max(as_it_is, turned, key=np.sum)


@dataclass
class Fit:
    is_right: Array  # for each column that is scored, like the next
    confidence: Array
    seconds: float
    remark: str


def pose_sites(case: Case, truth: pd.DataFrame, is_scored: Array, folder: Path) -> list[object]:
    """Gives the options. Each shank's first live columns are anchors, and are not scored."""
    case.places.to_csv(folder / "sites.csv", index=False)
    if not case.is_anchored:
        return ["--sites", folder / "sites.csv"]
    live = truth.assign(column=range(len(truth)))[is_scored]
    anchors = live.groupby("shank").head(ANCHORS) if "shank" in live else live.head(ANCHORS)
    anchors.to_csv(folder / "anchors.csv", index=False)
    is_scored[anchors["column"]] = False
    return ["--sites", folder / "sites.csv", "--anchors", folder / "anchors.csv"]


def fit(case: Case, seed: int, threads: int) -> Fit:
    order = np.random.default_rng(seed).permutation(len(case.places))
    table, truth = case.table[:, order], case.places.iloc[order]
    table[:, : round(case.dead_share * len(order))] = 0
    varies = np.fmax.reduce(table) > np.fmin.reduce(table)
    is_scored = varies.reshape(len(order), -1).any(1)
    if case.is_damaged is not None:
        is_scored &= ~case.is_damaged[order]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        np.save(folder / "table.npy", np.ascontiguousarray(table))
        options = (
            pose_sites(case, truth, is_scored, folder) if case.options is None else case.options
        )
        files = (folder / "table.npy", "-o", folder / "model.retino")
        run = retino("fit", *files, "--seed", seed, "--threads", threads, *options)
        model = harness.read_model(folder / "model.retino")
    first_channel = slice(None, None, varies.size // len(order))
    true = coordinates(truth)[is_scored]
    if case.options is None:
        found = coordinates(case.places)[model["site"]][is_scored]
        is_right = exact_columns(found, true, model["symmetries"] == "none")
    else:
        cells = model["cells"][first_channel][is_scored]
        is_right = accuracy.exact_columns(np.pad(cells, [(0, 0), (0, 2 - cells.shape[1])]), true)
    remark = model.get("topology", model["structure"])
    return Fit(is_right, model["confidence"][first_channel][is_scored], run.seconds, remark)


def fit_each_seed(case: Case, seeds: range, threads: int) -> list[Fit]:
    return [fit(case, seed, threads) for seed in seeds]


def pool(fits: list[Fit]) -> tuple[Array, Array]:
    return (
        np.concatenate([fit.confidence for fit in fits]),
        np.concatenate([fit.is_right for fit in fits]),
    )


def show(case: Case, fits: list[Fit]) -> None:
    shares, (confidence, is_right) = [fit.is_right.mean() for fit in fits], pool(fits)
    is_sure = confidence >= SURE
    harness.print_row(
        [
            case.name,
            f"{np.median(shares):.1%}" + (f" ({min(shares):.1%})" if len(fits) > 1 else ""),
            f"{is_sure.mean():.0%}",
            (is_sure & ~is_right).sum(),
            ", ".join(sorted({fit.remark for fit in fits})),
            f"{np.median([fit.seconds for fit in fits]):.1f} s",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--only", default="", help="a regular expression for the cases' names")
    parser.add_argument("--half", choices=["tuned", "held-out"], help="default: both")
    parser.add_argument("--shuffles", type=int, default=3)
    parser.add_argument("--jobs", type=int, default=1, help="cases at once, on a thread each")
    given = parser.parse_args()
    folder = given.data.resolve()
    work = partial(fit_each_seed, seeds=range(given.shuffles), threads=int(given.jobs > 1))
    with harness.start(), ThreadPoolExecutor(given.jobs) as workers:
        chosen = [case for case in all_cases(folder) if re.search(given.only, case.name)]
        for half in [given.half] if given.half else ["tuned", "held-out"]:
            cases = [case for case in chosen if case.is_held_out == (half == "held-out")]
            titles = ("Exact", "Sure", "Sure but wrong", "Verdict", "Time")
            harness.print_header(f"The {half} half", *titles)
            every: list[Fit] = []
            for case, fits in zip(cases, workers.map(work, cases), strict=True):
                show(case, fits)
                every += fits
            if every:
                harness.print_reliability(*pool(every))


if __name__ == "__main__":
    main()
