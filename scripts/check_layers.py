#!/usr/bin/env python3
"""Checks that the library's folders and files depend on each other one way.

Usage: check_layers.py [BUILD], where BUILD (by default build/) holds a current build.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path

# The folders of src/, from low to high. Each includes and calls only itself and those before it.
ORDER = """
    platform platform/command
    core core/sources core/matching kernels numeric numeric/graphs numeric/solvers numeric/buckets
    stats stats/partners stats/spoilt
    manifold manifold/forces manifold/methods manifold/embedding
    som
    layout/geometry layout/columns layout/views layout/model
    layout/search layout/lattice_search layout/prediction layout/topology layout/site_search
    layout/methods layout/render layout
    check/findings check/signals check/places check apply
    io/stream io/distances io/text io/tables io/adapters io/arrays io/hdf5 io/xlsx
    io/pictures io/video io/sound io/recordings io io/places io/studies
    model report/drawing report/frame report/layouts report
""".split()
MOST_SOURCES = 16

SOURCES = (".c", ".cpp")
Uses = dict[Path, dict[Path, str]]  # for each file, the files that it uses, and for what


def code_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in (*SOURCES, ".h"))


def quoted_includes(path: Path) -> list[str]:
    return re.findall(r'^\s*#\s*include\s*"([^"]+)"', path.read_text(), re.MULTILINE)


def find_includes(src: Path) -> Uses:
    """Like the compiler, this looks beside a file before it looks in src/."""
    uses: Uses = {}
    for path in code_in(src):
        used = uses[path.relative_to(src)] = {}
        for name in quoted_includes(path):
            header = ((path.parent if (path.parent / name).exists() else src) / name).resolve()
            if header.is_relative_to(src):
                used[header.relative_to(src)] = "includes"
    return uses


def symbols(compiled: Path) -> Iterator[tuple[str, str]]:
    """The name and the type letter of each external symbol."""
    listing = subprocess.check_output(["nm", "-gP", compiled], text=True)
    for line in listing.splitlines():
        name, kind, *_ = line.split()
        yield name, kind


def find_calls(src: Path, build: Path) -> Uses:
    """Goes by the list of compile commands, as a build keeps the objects of moved files."""
    defined: dict[str, Path] = {}
    needed: dict[Path, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        path = Path(entry["file"]).resolve()
        if not path.is_relative_to(src):
            continue
        words = entry["command"].split()
        compiled = Path(entry["directory"], words[words.index("-o") + 1])
        if not (path.exists() and compiled.exists()) or (
            compiled.stat().st_mtime < path.stat().st_mtime
        ):
            sys.exit(f"{build} is out of date for {path}; build it first")
        source = path.relative_to(src)
        needed[source] = []
        for name, kind in symbols(compiled):
            if kind == "U":
                needed[source].append(name)
            else:
                defined[name] = source
    if not needed:
        sys.exit(f"{build} is not a build of {src}")
    return {
        source: {defined[name]: f"uses {name} of" for name in names if name in defined}
        for source, names in needed.items()
    }


def folder_faults(src: Path) -> Iterator[str]:
    files = [path.relative_to(src) for path in code_in(src)]
    for folder in sorted({str(path.parent) for path in files} - set(ORDER)):
        yield f"src/{folder} has no place in the ORDER of {Path(__file__).name}"


def crowded_folders(root: Path) -> Iterator[str]:
    files = [path.relative_to(root) for top in ("src", "cli") for path in code_in(root / top)]
    for parent, count in Counter(path.parent for path in files if path.suffix in SOURCES).items():
        if count > MOST_SOURCES:
            yield f"{parent} has {count} sources, and the limit is {MOST_SOURCES}"


def upward_uses(uses: Uses) -> Iterator[str]:
    rank = {Path(folder): index for index, folder in enumerate(ORDER)}
    for user, used in uses.items():
        for other, how in used.items():
            if rank.get(other.parent, -1) > rank.get(user.parent, len(ORDER)):
                yield f"src/{user} {how} src/{other}, whose folder comes later"


def circles(uses: Uses) -> Iterator[str]:
    """Reports a circle, breaks it, and looks again."""
    left = {user: dict(used) for user, used in uses.items()}
    while True:
        try:
            TopologicalSorter(left).prepare()
            return
        except CycleError as error:
            ring = error.args[1][::-1]
        steps = (f"{left[user][other]} src/{other}" for user, other in pairwise(ring))
        yield f"a circle: src/{ring[0]} " + ", which ".join(steps)
        del left[ring[0]][ring[1]]


def private_includes(cli: Path) -> Iterator[str]:
    for path in code_in(cli):
        for name in quoted_includes(path):
            header = (path.parent / name).resolve()
            if not (header.exists() and header.is_relative_to(cli)):
                yield f"cli/{path.relative_to(cli)} includes the private header {name}"


def find_faults(root: Path, build: Path) -> Iterator[str]:
    src = root / "src"
    yield from folder_faults(src)
    yield from crowded_folders(root)
    for uses in find_includes(src), find_calls(src, build):
        yield from upward_uses(uses)
        yield from circles(uses)
    yield from private_includes(root / "cli")


def main() -> None:
    root = Path(__file__).resolve().parents[1]
    build = Path(sys.argv[1]) if len(sys.argv) > 1 else root / "build"
    if not (build / "compile_commands.json").exists():
        sys.exit(f"{build} holds no build; make one with ./run build")
    faults = list(find_faults(root, build))
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
