"""MVU's semidefinite program, solved by DSDP as a reference."""

import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.neighbors import kneighbors_graph


def write_program(table: NDArray[np.float64], neighbors: int, equal: bool = False) -> float:
    """Writes mvu.dat-s, and returns the factor that turns its optimum into MVU's objective.

    The unknown is the Gram matrix with the last point held at the origin."""
    graph = kneighbors_graph(table, neighbors, mode="distance")
    pairs = graph.maximum(graph.T).tocoo()
    upper = pairs.row < pairs.col
    squares, unit = pairs.data[upper] ** 2, float(pairs.data.mean() ** 2)
    size = len(table) - 1
    lines = [str(len(squares)), "1" if equal else "2"]
    lines.append(str(size) if equal else f"{size} {-len(squares)}")
    lines.append(" ".join(map(str, squares / unit)))
    centring = (np.eye(size) - 1 / len(table)) / len(table)
    lines += [f"0 1 {i + 1} {j + 1} {centring[i, j]}" for i in range(size) for j in range(i, size)]
    for edge, (i, j) in enumerate(zip(pairs.row[upper] + 1, pairs.col[upper] + 1, strict=True), 1):
        lines.append(f"{edge} 1 {i} {i} 1")
        if j <= size:
            lines += [f"{edge} 1 {j} {j} 1", f"{edge} 1 {i} {j} -1"]
        if not equal:
            lines.append(f"{edge} 2 {edge} {edge} 1")
    Path("mvu.dat-s").write_text("\n".join(lines) + "\n")
    return unit * len(table)


def solve_program(gap: float = 1e-6) -> float:
    command = ["dsdp5", "mvu.dat-s", "-gaptol", str(gap)]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return abs(float(output.split("DSDP Solution:")[1].split()[0]))
