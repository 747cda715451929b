"""The tests that scikit-learn ships, run from the installed package on our classes."""

import os
import re
import subprocess
import sys

MODULES = "isomap locally_linear mds classical_mds spectral_embedding t_sne".split()


def test_our_classes_pass_the_tests_of_theirs():
    command = [sys.executable, "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider"]
    command += ["-p", "swap_in_retino", "--pyargs"]
    command += [f"sklearn.manifold.tests.test_{name}" for name in MODULES]
    chosen = {"PYTHONPATH": os.pathsep.join(sys.path), "SKLEARN_RUN_FLOAT32_TESTS": "1"}
    environment = os.environ | chosen | {"PYTEST_ADDOPTS": ""}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
    counts = {kind: int(count) for count, kind in re.findall(r"(\d+) (\w+)", done.stdout[-200:])}
    assert counts["passed"] >= 245
    assert counts["xfailed"] <= 10
