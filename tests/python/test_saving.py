"""What is loaded equals what was saved, for every estimator and parameter."""

import inspect
import warnings

import numpy as np
import pandas as pd
import pytest
import retino
from helpers import smooth_fields
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

TABLE = smooth_fields(60, 3, 4)
NUMBERS = np.arange(60) % 3
LABELS = [NUMBERS, NUMBERS == 0, NUMBERS.astype("u1"), NUMBERS * 1.0, np.array([*"01b"])[NUMBERS]]
TABLES = [
    TABLE,
    TABLE.astype("f4"),
    pd.DataFrame(TABLE).add_prefix("c"),
    pd.DataFrame(TABLE, columns=np.arange(12)[::-1] * 10),
]
# Values beside the default. Any set of them goes together.
SHARED = {
    "n_jobs": [1],
    "random_state": [7],
    "missing": [-9999, [0.5, 2], "none"],
    "scale": ["standard", "minmax"],
    "impute": [True],
    "n_neighbors": [9],
    "n_components": [1, 3],
    "metric": ["manhattan", "cosine"],
    "max_iter": [40],
    "eigen_solver": ["dense"],
    "hex": [True],
    "torus": [True],
    "online": [True],
    "epochs": [3],
    "neighborhood": ["bubble"],
    "n_clusters": [2],
    "unlabeled": [-1],
}
MAP = {"shape": [(4, 4), (2, 6)], "final_radius": [0.4], "init": ["samples"]}
MAP |= {"metric": ["cosine"], "arcsinh": [5.0], "n_clusters": [2, "auto"]}
OWN = {
    retino.GridLayout: {
        "shape": [(3, 4), (4, 4)],
        "n_components": [None],
        "image_size": [(9, 12)],
        "rgb": [True],
        "data_format": ["channels_first", "flat"],
        "fill": ["mean"],
        "effort": ["quick"],
        "flip": [True],
        "clip": [True],
        "views": ["off"],
    },
    retino.Isomap: {"landmarks": [20], "path_method": ["D"]},
    retino.LocallyLinearEmbedding: {"reg": [0.01], "method": ["modified"]},
    retino.MDS: {"n_init": [2], "eps": [1e-3], "init": ["random"], "metric_mds": [False]},
    retino.ClassicalMDS: {},
    retino.MVU: {},
    retino.TSNE: {"perplexity": [5.0], "init": ["random"]},
    retino.UMAP: {"min_dist": [0.3], "n_epochs": [20], "init": ["spectral"]},
    retino.SpectralEmbedding: {"affinity": ["rbf"], "gamma": [0.2], "eigen_solver": ["lobpcg"]},
    retino.SOM: MAP,
    retino.SOMClassifier: MAP | {"supervision": [0.3]},
    retino.SOMRegressor: MAP | {"supervision": [0.3]},
}


def assert_same(found, expected):
    if isinstance(expected, np.ndarray):
        assert_array_equal(found, expected, strict=True)
    else:
        assert type(found) is type(expected)
        np.testing.assert_equal(found, expected)


@pytest.mark.parametrize("kind", OWN, ids=lambda kind: kind.__name__)
@settings(max_examples=25, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_what_is_loaded_equals_what_was_saved(kind, data):
    known = inspect.signature(kind).parameters
    choices = {name: values for name, values in (SHARED | OWN[kind]).items() if name in known}
    optional = {name: st.sampled_from(values) for name, values in choices.items()}
    parameters = data.draw(st.fixed_dictionaries({}, optional=optional))
    table = data.draw(st.sampled_from(TABLES))
    targets = LABELS if kind is retino.SOMClassifier else [TABLE[:, 0], TABLE[:, :1], TABLE[:, :2]]
    with warnings.catch_warnings(action="ignore"):
        saved = kind(**parameters).fit(table, data.draw(st.sampled_from(targets)))
        saved.save("model.retino")
        loaded = retino.load("model.retino")
        assert type(loaded) is kind
        for name, value in saved.get_params().items():
            assert_same(loaded.get_params()[name], value)
        for name, value in vars(saved).items():
            if name.endswith("_") and not name.startswith("_") and name != "model_":
                assert_same(getattr(loaded, name), value)
        rows = table.iloc[:, ::-1] if isinstance(table, pd.DataFrame) else table
        for method in {"transform", "predict"} & set(dir(kind)):
            assert_same(getattr(loaded, method)(rows), getattr(saved, method)(table))


def test_every_estimator_is_covered():
    kinds = [getattr(retino, name) for name in retino.__all__]
    assert {kind for kind in kinds if hasattr(kind, "fit")} == set(OWN)


def test_a_function_is_given_again():
    def metric(a, b):
        return np.abs(a - b).max()

    saved = retino.Isomap(metric=metric).fit(TABLE)
    with pytest.warns(retino.RetinoWarning, match="give it again"):
        saved.save("model.retino")
    loaded = retino.load("model.retino", metric=metric)
    assert_array_equal(loaded.transform(TABLE[:5] + 0.01), saved.transform(TABLE[:5] + 0.01))
