"""`retino embed`, as a whole command, against scikit-learn on all cores, and DSDP."""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import harness
import numpy as np
from harness import Array, Measured, peer, retino
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist
from sklearn import manifold
from sklearn.datasets import make_swiss_roll

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests/support"))
import dsdp


def scikit_learn(method: str) -> Callable[[], Array]:
    table = np.load("table.npy").astype(float)
    if method == "stress":
        start = np.load("start.npy")
        scaling = manifold.MDS(n_init=1, init="random")
        return lambda: np.asarray(scaling.fit(table, init=start).embedding_)
    kind = manifold.Isomap if method == "isomap" else manifold.LocallyLinearEmbedding
    return lambda: np.asarray(kind(n_neighbors=10, n_jobs=-1).fit(table).embedding_)


def ours(table: Array, *options: object) -> Measured:
    np.save("table.npy", table)
    run = retino("embed", "table.npy", "-o", "points.npy", *options, repeats=3)
    return Measured(run.seconds, run.mebibytes, np.load("points.npy"))


def report(work: str, mine: Measured, theirs: Measured, quality: str) -> None:
    cells = (f"{run.seconds:.2f} s, {run.mebibytes:.0f} MiB" for run in (mine, theirs))
    harness.print_row([work, *cells, f"{theirs.seconds / mine.seconds:.1f}x", quality])


def compare(work: str, table: Array, method: str) -> Measured:
    mine = ours(table, "--method", method)
    theirs = peer(scikit_learn, method, repeats=2)
    gap = procrustes(mine.result, theirs.result)[2] ** 0.5
    report(work, mine, theirs, f"differ by {gap:.0e}")
    return theirs


def compare_landmarks(theirs: Measured) -> None:
    table, along = make_swiss_roll(1_000_000, random_state=0)
    mine = ours(table, "--landmarks", 50)
    flat = np.c_[(along * np.hypot(1, along) + np.arcsinh(along)) / 2, table[:, 1]]
    gap = procrustes(mine.result, flat)[2] ** 0.5
    work = "Isomap, 50 landmarks, 1,000,000-point roll / the peer's 10,000"
    report(work, mine, theirs, f"{gap:.1%} from the true sheet")


def compare_stress() -> None:
    table = make_swiss_roll(2000, random_state=0)[0]
    np.save("start.npy", np.random.default_rng(0).normal(size=(2000, 2)))
    mine = ours(table, "--method", "stress", "--start", "start.npy")
    theirs = peer(scikit_learn, "stress", repeats=2)
    targets = pdist(table)
    stresses = (
        ((pdist(r.result) - targets) ** 2).sum() / (targets**2).sum() for r in (mine, theirs)
    )
    report("Stress, 2,000 points", mine, theirs, "stress {:.6f} and {:.6f}".format(*stresses))


def compare_mvu() -> None:
    table = make_swiss_roll(784, random_state=0)[0]
    mine = ours(table, "--method", "mvu", "--neighbors", 6, "--model", "model.retino")
    factor = dsdp.write_program(table, 6)
    started = time.perf_counter()
    objective = factor * dsdp.solve_program(gap=1e-4)
    seconds = time.perf_counter() - started
    gap = abs(harness.read_model()["objective"] / objective - 1)
    harness.print_row(
        [
            "MVU, 784-point roll, k = 6 / DSDP",
            f"{mine.seconds:.2f} s, {mine.mebibytes:.0f} MiB",
            f"{seconds:.2f} s",
            f"{seconds / mine.seconds:.1f}x",
            f"objectives differ by {gap:.3%}",
        ]
    )


def main() -> None:
    with harness.start():
        harness.print_header("Work", "retino", "Peer", "Ratio", "Quality")
        roll = make_swiss_roll(10_000, random_state=0)[0]
        compare_mvu()
        compare_stress()
        compare("LLE, 10,000-point roll", roll, "lle")
        compare_landmarks(compare("Isomap, 10,000-point roll", roll, "isomap"))


if __name__ == "__main__":
    main()
