"""Usage: repair_wheel.py WHEEL FOLDER

Runs auditwheel, and adds the licence of each library that it bundled.
"""

import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

from auditwheel import policy
from auditwheel.libc import Libc
from auditwheel.main import main as auditwheel
from auditwheel.wheeltools import InWheelCtx

LICENCES = Path(__file__).parents[1] / "docs/licences.md"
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


def add_licences(unpacked: Path) -> None:
    (bill,) = unpacked.glob("*.dist-info/sboms/auditwheel.cdx.json")
    packages = {part["name"] for part in json.loads(bill.read_text())["components"]} - {"retino"}
    if unlisted := packages - set(re.findall("`([^`]+)`", LICENCES.read_text())):
        sys.exit(f"Check the licences of {sorted(unlisted)}, and list them in {LICENCES}")
    folder = bill.parents[1] / "licenses/bundled"
    folder.mkdir()
    for package in [*packages, "libfast-float-dev"]:
        shutil.copy(f"/usr/share/doc/{package}/copyright", folder / package)
    # Debian's files refer to these for the full texts.
    for name in ("Apache-2.0", "GPL-3", "LGPL-2.1", "MPL-1.1"):
        shutil.copy(f"/usr/share/common-licenses/{name}", folder)


def main() -> None:
    wheel, folder = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        narrow_policies(Path(scratch))
        sys.argv[1:] = ["repair", "--wheel-dir", scratch, wheel]
        if auditwheel():
            sys.exit("auditwheel failed")
        (repaired,) = Path(scratch).glob("*.whl")
        with InWheelCtx(repaired, Path(folder, repaired.name).resolve()) as unpacked:
            add_licences(unpacked.path)


if __name__ == "__main__":
    main()
