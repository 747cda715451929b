"""`retino embed` with no options but the method, on tables that the exact ways would not serve."""

import datasets
import harness
import numpy as np
from harness import Array
from scipy.spatial.distance import pdist

METHODS = ("isomap", "lle", "spectral", "mds")


def embed(*options: object) -> harness.Measured:
    files = ("table.npy", "-o", "points.npy", "--model", "model.retino")
    run = harness.retino("embed", *files, *options)
    run.result = harness.read_model()
    return run


def compare_landmarks(table: Array) -> None:
    np.save("table.npy", table)
    exact, few = embed(), embed("--landmarks", 500)
    own, true = (pdist(run.result["points"][:2000]) for run in (few, exact))
    error = np.linalg.norm(own - true) / np.linalg.norm(true)
    print(
        f"\nExact Isomap of {len(table):,} rows: {exact.seconds:.1f} s, {exact.mebibytes:.0f} MiB"
    )
    print(f"500 landmarks: {error:.1%} off; estimated {few.result['landmark_error']:.1%}")


def main() -> None:
    tables = {
        "Fashion, 70,000x784 bytes": datasets.all_fashion().reshape(-1, 784),
        "Components, 1,000,000x50 doubles": datasets.million_components().astype(float),
    }
    with harness.start():
        harness.print_header("Table", "Method", "Seconds", "MiB", "Recall", "Trustworthiness")
        for name, table in tables.items():
            np.save("table.npy", table)
            for method in METHODS:
                run = embed("--method", method)
                recall, trust = run.result.get("neighbor_recall"), run.result["trustworthiness"]
                figures = (
                    f"{run.seconds:.1f}",
                    f"{run.mebibytes:.0f}",
                    f"{recall:.3f}" if recall else "",
                )
                harness.print_row([name, method, *figures, f"{trust:.3f}"])
        compare_landmarks(datasets.components()[:20_000])


if __name__ == "__main__":
    main()
