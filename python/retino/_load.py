"""A model file as a fitted estimator."""

import os
from typing import Any

from ._base import Estimator
from ._model import FilePath, Model
from ._work import run
from .layout import GridLayout
from .manifold import MVU, Isomap, LocallyLinearEmbedding
from .scaling import MDS, ClassicalMDS
from .som import SOM, SOMClassifier, SOMRegressor
from .spectral import SpectralEmbedding


def _given(facts: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: facts[name] for name in names if facts.get(name) is not None}


def _layout(facts: dict[str, Any]) -> Estimator:
    is_free = facts["method"] == "free"
    return GridLayout(
        "free" if is_free else tuple(facts["shape"]),
        method="grid" if is_free or facts["method"] == "check" else facts["method"],
        hex=facts.get("lattice") == "hexagonal",
        n_components=len(facts["shape"]) if is_free else None,
        n_neighbors=facts.get("neighbors", 4),
        share=bool(facts.get("shares_cells")),
        remove_common=bool(facts.get("remove_common")),
        remove_drift="drift_rows" in facts,
        random_state=facts["seed"],
        modules=facts.get("modules_wanted"),
        **_given(facts, "channels", "drift_rows", "effort", "scale", "delta", "gamma", "radius"),
    )


def _map(facts: dict[str, Any]) -> Estimator:
    predicts = "targets" in facts["arrays"]
    kind = SOMClassifier if "classes" in facts else SOMRegressor if predicts else SOM
    return kind(
        tuple(facts["shape"]),
        hex=facts["lattice"] == "hexagonal",
        torus=bool(facts["torus"]),
        online=facts["method"] == "online",
        random_state=facts["seed"],
        **_given(facts, "epochs", "neighborhood", "scale", "radius", "final_radius", "supervision"),
        n_clusters=facts.get("clusters"),
    )


def _embedding(facts: dict[str, Any]) -> Estimator:
    metric = "precomputed" if facts["metric"] in ("given", "graph") else facts["metric"]
    common = {"n_components": facts["shape"][1], "metric": metric}
    method, variant, radius = facts["method"], facts.get("variant"), facts.get("radius")
    if method == "mds":
        return ClassicalMDS(**common)
    if method == "stress":
        weighting = variant if variant in ("sammon", "relative") else None
        return MDS(metric_mds=variant != "nonmetric", init="random", weighting=weighting, **common)
    if method == "spectral":
        affinity = {"neighbors": "nearest_neighbors", "rbf": "rbf"}.get(str(variant), "precomputed")
        count = facts["neighbors"] + 1
        return SpectralEmbedding(
            affinity=affinity, gamma=facts.get("gamma"), n_neighbors=count, **common
        )
    common["n_neighbors"] = None if radius else facts["neighbors"]
    if method == "lle":
        return LocallyLinearEmbedding(
            method=facts["variant"], reg=facts["regularization"], **common
        )
    return (Isomap if method == "isomap" else MVU)(radius=radius, **common)


def load(path: FilePath) -> Any:
    """Opens a model that `save` or the command wrote, as a fitted estimator of its kind."""
    model = run(lambda context: Model(context, "model_load", os.fsencode(path)))
    makers = {"layout": _layout, "som": _map, "embedding": _embedding}
    return makers[model.facts["kind"]](model.facts)._adopt(model)
