"""Each row's 10 nearest others, against pynndescent and faiss at a recall of 0.99."""

import time
from collections.abc import Callable
from typing import Any

import datasets
import harness
import numpy as np
from harness import Array, Measured, peer
from manifolds import report
from sklearn.neighbors import NearestNeighbors

K, CHECKED, WANTED = 10, 1000, 0.99


def recall(table: Array, found: Array, farthest: Array) -> float:
    """Of the first rows. `found` has no row's own number."""
    gaps = table[found[:CHECKED]].astype(float) - table[:CHECKED, None]
    return float(np.mean(np.linalg.norm(gaps, axis=2) <= farthest[:, None] * (1 + 1e-6)))


def with_retino() -> Callable[[], Array]:
    import retino

    table = np.load("table.npy")
    return lambda: retino.nearest_neighbors(table, K, approximate=True)[1][:CHECKED]


def with_pynndescent(length: int) -> Callable[[], Array]:
    from pynndescent import NNDescent

    table = np.load("table.npy").astype(np.float32)
    options = {"n_neighbors": length, "n_jobs": -1, "low_memory": False}
    NNDescent(table[:5000], **options)
    return lambda: np.asarray(NNDescent(table, **options).neighbor_graph[0][:CHECKED, 1 : K + 1])


def build_index(table: Array, kind: str, limit: float = np.inf) -> Any:
    """None if that takes over `limit` seconds."""
    import faiss

    started, index = time.perf_counter(), faiss.index_factory(table.shape[1], kind)
    if "IVF" in kind:
        clustering = faiss.extract_index_ivf(index).cp
        clustering.niter, clustering.min_points_per_centroid = 4, 1
        clustering.max_points_per_centroid = 32
    index.train(table[:65536])
    for first in range(0, len(table), 50_000):
        index.add(table[first : first + 50_000])
        if time.perf_counter() - started > limit:
            return None
    return index


def search_index(index: Any, settings: str, rows: Array) -> Array:
    import faiss

    faiss.ParameterSpace().set_index_parameters(index, settings)
    return np.asarray(index.search(rows, K + 1)[1][:CHECKED, 1:])


def with_faiss(kind: str, settings: str) -> Callable[[], Array]:
    table = np.load("table.npy").astype(np.float32)
    return lambda: search_index(build_index(table, kind), settings, table)


def choose_index(table: Array, farthest: Array) -> tuple[str, str]:
    """The index and settings that promise the least time, from a search of 2,000 rows."""
    table, lists = table.astype(np.float32), 2 ** round(np.log2(2 * len(table) ** 0.5))
    probes = [8, 11, 16, 22, 32, 45, 64]
    kinds = {
        f"IVF{lists},PQ{table.shape[1] // 2}x4fs,RFlat": [
            f"nprobe={count},k_factor_rf={factor}" for count in probes for factor in (4, 10)
        ],
        f"IVF{lists},Flat": [f"nprobe={count}" for count in probes],
        "HNSW16": [f"efSearch={2 * count}" for count in probes],
        "Flat": [""] * (len(table) < 20_000),
    }
    best = (np.inf, "Flat", "")
    for kind, choices in kinds.items():
        started = time.perf_counter()
        index = build_index(table, kind, best[0])
        building = time.perf_counter() - started
        for settings in choices if index else ():
            started = time.perf_counter()
            found = search_index(index, settings, table[:2000])
            seconds = building + (time.perf_counter() - started) * len(table) / 2000
            if recall(table, found, farthest) >= WANTED:
                best = min(best, (seconds, kind, settings))
                break
    return best[1:]


def compare(name: str, table: Array, lengths: tuple[int, ...]) -> None:
    """pynndescent gets the shortest of its lists that reaches the recall."""
    np.save("table.npy", table)
    index = NearestNeighbors(n_neighbors=K + 1, algorithm="brute").fit(table.astype(float))
    farthest = index.kneighbors(table[:CHECKED].astype(float))[0][:, K]
    mine = peer(with_retino, repeats=2)

    def show(peer_name: str, theirs: Measured) -> None:
        recalls = (recall(table, run.result, farthest) for run in (mine, theirs))
        report(f"{name} / {peer_name}", mine, theirs, "recall {:.3f} and {:.3f}".format(*recalls))

    for length in lengths:
        theirs = peer(with_pynndescent, length)
        if recall(table, theirs.result, farthest) >= WANTED:
            break
    show(f"pynndescent, lists of {length}", theirs)
    kind, settings = choose_index(table, farthest)
    show(f"faiss, {kind} {settings}", peer(with_faiss, kind, settings))


def main() -> None:
    folder = datasets.folder_argument(__doc__)
    with harness.start():
        harness.print_header("Rows", "retino", "Peer", "Ratio", "Quality")
        compare("MNIST, 10,000x784", datasets.mnist(folder).reshape(-1, 784), (14, 16, 18))
        compare("Fashion, 70,000x784", datasets.all_fashion().reshape(-1, 784), (16, 18, 21))
        compare("Cells, 200,000x50", datasets.cells(200_000, 50), (21, 25))
        compare("Components, 1,000,000x50", datasets.million_components(), (18, 21, 25))


if __name__ == "__main__":
    main()
