"""For each system: puts into a wheel the libraries that it needs, and writes it to a folder."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from auditwheel import policy
from auditwheel.libc import Libc
from auditwheel.main import main as auditwheel
from auditwheel.wheeltools import InWheelCtx
from macholib.MachO import MachO

# manylinux counts on the system for these, but servers and slim containers lack them.
ALSO_BUNDLED = ("libX", "libexpat")


def narrow_policies(scratch: Path) -> None:
    """auditwheel has no option for this, so its version is pinned."""
    policies = json.loads(policy._POLICY_JSON_MAP[Libc.GLIBC].read_text())
    for each in policies:
        each["lib_whitelist"] = [
            name for name in each["lib_whitelist"] if not name.startswith(ALSO_BUNDLED)
        ]
    policy._POLICY_JSON_MAP[Libc.GLIBC] = scratch / "policies.json"
    (scratch / "policies.json").write_text(json.dumps(policies))


def for_linux(wheel: Path, prefix: Path, tag: str, folder: Path) -> None:
    os.environ["AUDITWHEEL_LD_LIBRARY_PATH"] = str(prefix / "lib")
    narrow_policies(folder)
    # It takes no tag of another processor, but finds one itself.
    sys.argv[1:] = ["repair", "--zip-compression-level", "0", "-w", str(folder), str(wheel)]
    if auditwheel() or not any(folder.glob(f"*{tag}*.whl")):
        sys.exit(f"auditwheel made no wheel for {tag}")


def for_windows(wheel: Path, prefix: Path, tag: str, folder: Path) -> None:
    options = [
        "--analyze-existing",
        "--exclude",
        "libretino.dll",
        "--add-path",
        str(prefix / "Library/bin"),
    ]
    subprocess.run(["delvewheel", "repair", *options, "-w", folder, wheel], check=True)


def needed_on_macos(library: Path) -> list[str]:
    (header,) = MachO(str(library)).headers
    paths = (path for _, _, path in header.walkRelocatables())
    return [path for path in paths if not path.startswith("/usr/lib/")]


def for_macos(wheel: Path, prefix: Path, tag: str, folder: Path) -> None:
    """delocate needs Apple's tools. These libraries all find each other by relative paths, so they
    are copied as their packages hold them, which keeps their signatures."""
    originals = {path.name: path for path in prefix.glob("*lib*/*.dylib")}
    for record in map(json.loads, map(Path.read_text, prefix.glob("conda-meta/*.json"))):
        package = Path(record["extracted_package_dir"])
        originals |= {path.name: path for path in package.glob("lib/*.dylib")}
    with InWheelCtx(wheel, folder / wheel.name) as unpacked:
        bundle = unpacked.path / "retino/.dylibs"
        bundle.mkdir()
        waiting = [unpacked.path / "retino/libretino.dylib"]
        while waiting:
            for path in needed_on_macos(waiting.pop()):
                if not path.startswith("@"):
                    sys.exit(f"{path} would have to be on the user's machine")
                copy = bundle / Path(path).name
                if not copy.exists():
                    waiting.append(shutil.copy(originals[copy.name], copy))
