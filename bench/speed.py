"""60,000 Fashion-MNIST images: retino against NumPy and scikit-learn."""

import ctypes
import os
from collections.abc import Callable

import datasets
import harness
import numpy as np
from harness import Array, Measured, peer, retino
from scipy.linalg.blas import ssyrk
from scipy.spatial import procrustes
from sklearn.manifold import Isomap

REPEATS = 9
ONLY_AVX2 = {
    "RETINO_KERNEL": "avx2",
    "OPENBLAS_CORETYPE": "Haswell",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
}


def our_correlations() -> Callable[[], Array]:
    table = np.load("table.npy")
    rows, columns = map(ctypes.c_int64, table.shape)
    library = ctypes.CDLL(str(harness.BUILD / "libretino.so"))
    library.retino_context_new.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.retino_context_new())
    zero, uint8 = ctypes.c_int64(0), 1

    def work() -> Array:
        source, moments = ctypes.c_void_p(), ctypes.c_void_p()
        matrix = np.empty((columns.value, columns.value))
        failed = (
            library.retino_source_from_memory(
                context, table.ctypes, uint8, rows, columns, ctypes.byref(source)
            )
            or library.retino_moments_new(context, zero, ctypes.byref(moments))
            or library.retino_moments_add(context, moments, source, zero)
            or library.retino_moments_correlations(context, moments, matrix.ctypes)
        )
        assert not failed
        library.retino_moments_free(moments)
        library.retino_source_free(source)
        return matrix

    return work


def numpy_correlations() -> Callable[[], Array]:
    table = np.load("table.npy")
    return lambda: np.asarray(np.corrcoef(table, rowvar=False))


def float32_products() -> Callable[[], Array]:
    table = np.load("table.npy").astype(np.float32)
    return lambda: ssyrk(1, table.T)


def published_recipe() -> Callable[[], Array]:
    """Up to the embedding. The columns to keep are found outside the timing."""
    table = np.load("table.npy")
    deviations = table.std(0)
    kept = deviations >= 0.15 * deviations.max()

    def work() -> Array:
        correlations = np.corrcoef(table, rowvar=False)[np.ix_(kept, kept)]
        distances = np.sqrt(np.abs(np.log(np.abs(correlations))))
        return np.asarray(Isomap(n_neighbors=4, metric="precomputed").fit_transform(distances))

    return work


def report(work: str, ours: Measured, theirs: Measured, quality: str) -> None:
    harness.print_row(
        [
            work,
            f"{1000 * ours.seconds:.0f} ms, {ours.mebibytes:.0f} MiB",
            f"{1000 * theirs.seconds:.0f} ms, {theirs.mebibytes:.0f} MiB",
            f"{theirs.seconds / ours.seconds:.1f}x",
            quality,
        ]
    )


def compare(title: str) -> None:
    harness.print_header(title, "retino", "Peer", "Ratio", "Quality")
    ours = peer(our_correlations, repeats=3 * REPEATS)
    theirs = peer(numpy_correlations, repeats=REPEATS)
    gap = np.abs(ours.result - theirs.result).max()
    report("Correlations / `numpy.corrcoef`", ours, theirs, f"differ by {gap:.0e}")
    products = peer(float32_products, repeats=REPEATS)
    report("Correlations / float32 `syrk`", ours, products, "the peer only multiplies")

    baseline = peer(published_recipe, repeats=REPEATS)
    fit = ("fit", "table.npy", "-o", "model.retino", "--shape", "28x28")
    ours = retino(*fit, "--method", "isomap", repeats=3 * REPEATS)
    model = harness.read_model()
    gap = procrustes(model["positions"][model["status"] == 0], baseline.result)[2] ** 0.5
    report("`fit --method isomap` / baseline", ours, baseline, f"differ by {gap:.0e}")
    for effort in ("quick", "auto"):
        ours = retino(*fit, "--effort", effort, repeats=REPEATS)
        exact = harness.score()["exact"]
        report(f"`fit --effort {effort}` / baseline", ours, baseline, f"{exact:.1%} exact")


def main() -> None:
    with harness.start():
        images = datasets.fashion("train")
        peaks = []
        for rows in (6000, 60000):
            harness.save_shuffled(images[:rows])
            fit = ("fit", "table.npy", "-o", "model.retino", "--shape", "28x28")
            peaks.append(retino(*fit).mebibytes)
        print("Peak memory of `fit`: {:.0f} MiB at 6,000 rows, {:.0f} at 60,000".format(*peaks))
        compare("Best kernels")
        os.environ.update(ONLY_AVX2)
        compare("Both held to AVX2")


if __name__ == "__main__":
    main()
