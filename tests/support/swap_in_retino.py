"""A pytest plugin that runs scikit-learn's own tests with our classes in place of its own."""

import pytest
import retino
from sklearn import manifold
from sklearn.manifold import _mds

CLASSES = "Isomap LocallyLinearEmbedding MDS ClassicalMDS SpectralEmbedding TSNE".split()
EXCUSED = {
    "test_normalized_stress_auto": "it watches a private function of scikit-learn being called",
    "test_error_pyamg_not_available": "it wants an error for a package that we never need",
    "test_future_warning_init_and_metric": "it wants a warning of the default that we have already",
    "test_returned_stress": "it needs a random start, as the classical one leaves only rounding",
    "test_n_iter_without_progress": "it sets private attributes of scikit-learn's optimiser",
}

for name in CLASSES:
    setattr(manifold, name, getattr(retino, name))
_mds.MDS = retino.MDS


def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if set(item.function.__code__.co_names) & set(CLASSES)]
    for item in items:
        is_rounded = item.name.endswith("cosine-cosine_distances]")
        rounding = "it wants the very bits of scikit-learn's cosines in single precision"
        if reason := rounding if is_rounded else EXCUSED.get(item.originalname):
            item.add_marker(pytest.mark.xfail(reason=reason, strict=True))
