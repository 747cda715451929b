"""A pytest plugin that runs scikit-learn's own tests with our classes in place of its own."""

import pytest
import retino
from sklearn import manifold
from sklearn.manifold import _mds

CLASSES = "Isomap LocallyLinearEmbedding MDS ClassicalMDS SpectralEmbedding TSNE".split()
EXCUSED = {
    "test_normalized_stress_auto": "it watches a private function of scikit-learn being called",
    "test_error_pyamg_not_available": "it wants an error for a package that we never need",
}

for name in CLASSES:
    setattr(manifold, name, getattr(retino, name))
_mds.MDS = retino.MDS


def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if set(item.function.__code__.co_names) & set(CLASSES)]
    for item in items:
        if reason := EXCUSED.get(item.originalname):
            item.add_marker(pytest.mark.xfail(reason=reason, strict=True))
