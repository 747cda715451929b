"""Usage: repair_wheel.py WHEEL PREFIX PLATFORM_TAG FOLDER

Bundles the libraries that the wheel needs, and adds the licence of each.
"""

import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import bundling
from auditwheel.wheeltools import InWheelCtx

LICENCES = Path(__file__).parents[1] / "docs/licences.md"
COMPILED_IN = ("fast_float", "libstdcxx")  # of conda's packages, in the wheel for x86 Linux
WITH_OPENBLAS = ("libscipy_openblas", "libgfortran", "libquadmath", "libgcc_s")
# conda-forge's package comes with no text, and Debian's has the same one.
OTHER_TEXTS = {"libfreetype6": {"copyright": Path("/usr/share/doc/libfreetype6/copyright")}}

Package = dict[str, Any]


def packages_of(bundled: list[Path], prefix: Path) -> dict[str, Package]:
    """For each file, and for the code that is compiled in, the package that it came from."""
    records = (json.loads(path.read_text()) for path in prefix.glob("conda-meta/*.json"))
    installed = {record["name"]: record for record in records}
    owners = {
        file.name.lower(): name
        for name, package in installed.items()
        for file in map(Path, package["files"])
        if file.parent.as_posix() in ("lib", "Library/bin")
    }
    found = {name: installed[name] for name in COMPILED_IN if "fast_float" in installed}
    for about in prefix.glob("built/*/about.json"):
        origin = {"build": "source", "extracted_package_dir": about.parent}
        found[about.parent.name] = json.loads(about.read_text()) | origin
    found.pop("cmocka", None)  # which only the tests use
    for path in bundled:
        # auditwheel and delvewheel put a hash into the name.
        original = re.sub(r"-[0-9a-f]{8,}(?=\.)", "", path.name, count=1).lower()
        if original in owners:
            found[path.name] = installed[owners[original]]
        elif original.startswith(WITH_OPENBLAS):
            found[path.name] = found["openblas"]
        else:
            sys.exit(f"{path.name} is in the wheel, but comes from no package in {prefix}")
    return found


def is_copyleft(licence: str) -> bool:
    """Whether every choice that an SPDX expression offers puts its users under the GPL."""
    pattern = r"(?<!L)GPL-[\w.-]+(?![\w.-]| WITH GCC-exception)"
    return all(re.search(pattern, choice) for choice in re.split(" OR | or ", licence))


def add_licences(unpacked: Path, packages: dict[str, Package]) -> None:
    listed = re.findall("`([^`]+)`", LICENCES.read_text())
    (metadata,) = unpacked.glob("*.dist-info")
    folder = metadata / "licenses/bundled"
    for package in packages.values():
        name, source = package["name"], Path(package["extracted_package_dir"])
        patterns = "*/licenses/**/*", "info/LICENSE*", "licenses/*"
        found = (each for pattern in patterns for each in source.glob(pattern))
        texts = {
            "-".join(each.relative_to(source).parts[1:]): each for each in found if each.is_file()
        }
        texts |= OTHER_TEXTS.get(name, {})
        if name not in listed or is_copyleft(package["license"]) or not texts:
            sys.exit(
                f"{name}, under {package['license']}, must be listed in {LICENCES}, be free of "
                "the GPL, and come with its licence's text"
            )
        (folder / name).mkdir(parents=True, exist_ok=True)
        for text, path in texts.items():
            shutil.copy(path, folder / name / text.removeprefix("licenses-"))
    # The packages of GCC's libraries hold only the exception, which refers to these.
    for name in ("GPL-3", "LGPL-2.1"):
        shutil.copy(f"/usr/share/common-licenses/{name}", folder)
    fields = ("name", "version", "build", "license")
    lines = ("\t".join([file, *map(each.__getitem__, fields)]) for file, each in packages.items())
    (folder / "CONTENTS").write_text("\n".join(sorted(lines)) + "\n")


def forget_prefix(library: Path, prefix: Path) -> None:
    """conda wrote its prefix into the places where fontconfig looks for fonts and HDF5 for plugins.
    As many slashes lead to the system's own."""
    old = os.fsencode(prefix)
    library.write_bytes(library.read_bytes().replace(old, b"/" * len(old)))


def main() -> None:
    tag = sys.argv.pop(3)
    wheel, prefix, folder = (Path(each).resolve() for each in sys.argv[1:])
    bundlers = {"man": bundling.for_linux, "win": bundling.for_windows, "mac": bundling.for_macos}
    with tempfile.TemporaryDirectory() as scratch:
        bundlers[tag[:3]](wheel, prefix, tag, Path(scratch))
        (repaired,) = Path(scratch).glob("*.whl")
        with InWheelCtx(repaired, folder / repaired.name) as unpacked:
            patterns = "retino.libs/[!.]*", "retino/.dylibs/*"
            bundled = sorted(each for pattern in patterns for each in unpacked.path.glob(pattern))
            add_licences(unpacked.path, packages_of(bundled, prefix))
            for library in bundled if "linux" in tag else ():
                forget_prefix(library, prefix)


if __name__ == "__main__":
    main()
