"""Usage: repair_wheel.py WHEEL CONDA_PREFIX FOLDER

Runs auditwheel, and adds the licence of each library that lies in the result.
"""

import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from auditwheel import policy
from auditwheel.libc import Libc
from auditwheel.main import main as auditwheel
from auditwheel.wheeltools import InWheelCtx

LICENCES = Path(__file__).parents[1] / "docs/licences.md"
# manylinux counts on the system for these, but servers and slim containers lack them.
ALSO_BUNDLED = ("libX", "libexpat")
COMPILED_IN = ("fast_float", "libstdcxx")
LICENSED_WITH = {"libfreetype6": "freetype"}  # which holds the texts for it
PLATFORM = "manylinux_2_28_x86_64"

Package = dict[str, Any]


def narrow_policies(scratch: Path) -> None:
    """auditwheel has no option for this, so its version is pinned."""
    policies = json.loads(policy._POLICY_JSON_MAP[Libc.GLIBC].read_text())
    for each in policies:
        each["lib_whitelist"] = [
            name for name in each["lib_whitelist"] if not name.startswith(ALSO_BUNDLED)
        ]
    policy._POLICY_JSON_MAP[Libc.GLIBC] = scratch / "policies.json"
    (scratch / "policies.json").write_text(json.dumps(policies))


def packages_of(bundled: list[Path], prefix: Path) -> dict[str, Package]:
    """For each file, and for the code that is compiled in, the conda package that it came from."""
    records = (json.loads(path.read_text()) for path in prefix.glob("conda-meta/*.json"))
    installed = {record["name"]: record for record in records}
    owners = {file: name for name, package in installed.items() for file in package["files"]}
    found = {name: installed[name] for name in COMPILED_IN}
    for path in bundled:
        # auditwheel puts a hash into the name.
        original = "lib/" + re.sub(r"-[0-9a-f]{8}(?=\.)", "", path.name, count=1)
        if original not in owners:
            sys.exit(f"{path.name} is in the wheel, but comes from no package in {prefix}")
        found[path.name] = installed[LICENSED_WITH.get(owners[original], owners[original])]
    return found


def is_copyleft(licence: str) -> bool:
    """Whether every choice that an SPDX expression offers puts its users under the GPL."""
    pattern = r"(?<!L)GPL-[\w.-]+(?![\w.-]| WITH GCC-exception)"
    return all(re.search(pattern, choice) for choice in licence.split(" OR "))


def add_licences(unpacked: Path, packages: dict[str, Package]) -> None:
    listed = re.findall("`([^`]+)`", LICENCES.read_text())
    (metadata,) = unpacked.glob("*.dist-info")
    folder = metadata / "licenses/bundled"
    for package in packages.values():
        name, source = package["name"], Path(package["extracted_package_dir"])
        found = (*source.glob("*/licenses/**/*"), *source.glob("info/LICENSE*"))
        texts = {
            "-".join(each.relative_to(source).parts[1:]): each for each in found if each.is_file()
        }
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
    wheel, prefix, folder = (Path(each).resolve() for each in sys.argv[1:])
    os.environ["AUDITWHEEL_LD_LIBRARY_PATH"] = str(prefix / "lib")
    with tempfile.TemporaryDirectory() as scratch:
        narrow_policies(Path(scratch))
        sys.argv[1:] = ["repair", "--plat", PLATFORM, "--only-plat", "--zip-compression-level", "0"]
        sys.argv += ["--wheel-dir", scratch, str(wheel)]
        if auditwheel():
            sys.exit("auditwheel failed")
        (repaired,) = Path(scratch).glob("*.whl")
        with InWheelCtx(repaired, folder / repaired.name) as unpacked:
            bundled = sorted(unpacked.path.glob("retino.libs/*"))
            add_licences(unpacked.path, packages_of(bundled, prefix))
            for library in bundled:
                forget_prefix(library, prefix)


if __name__ == "__main__":
    main()
