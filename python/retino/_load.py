"""A model file as a fitted estimator."""

import importlib.util
import inspect
import os
from typing import Any

from ._base import STATE, Estimator
from ._model import FilePath, Model
from ._plain import loads
from ._work import run
from .layout import GridLayout
from .manifold import MVU, Isomap, LocallyLinearEmbedding
from .neighbor_embedding import TSNE, UMAP
from .scaling import MDS, ClassicalMDS
from .som import SOM, SOMClassifier, SOMRegressor
from .spectral import SpectralEmbedding

_CLASSES: dict[str, type[Estimator]] = {
    kind.__name__: kind
    for kind in (
        GridLayout,
        SOM,
        SOMClassifier,
        SOMRegressor,
        Isomap,
        LocallyLinearEmbedding,
        MVU,
        MDS,
        ClassicalMDS,
        SpectralEmbedding,
        TSNE,
        UMAP,
    )
}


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
        n_clusters="auto" if facts.get("clusters") == -1 else facts.get("clusters"),
        arcsinh=facts.get("arcsinh"),
        metric="cosine" if "normalizes_rows" in facts else "euclidean",
    )


def _embedding(facts: dict[str, Any]) -> Estimator:
    metric = "precomputed" if facts["metric"] in ("given", "graph") else facts["metric"]
    common = {"n_components": facts["shape"][1], "metric": metric}
    common |= {"impute": "imputes" in facts, "scale": facts.get("scale")}
    method, variant, radius = facts["method"], facts.get("variant"), facts.get("radius")
    if method == "tsne":
        init = "random" if metric == "precomputed" else "pca"
        return TSNE(perplexity=facts["perplexity"], max_iter=facts["epochs"], init=init, **common)
    if method == "umap":
        count, curve = facts["graph_neighbors"] + 1, _given(facts, "min_dist", "spread")
        return UMAP(count, n_epochs=facts["epochs"], **curve, **common)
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


def _as_the_command_fitted(model: Model) -> Estimator:
    makers = {"layout": _layout, "som": _map, "embedding": _embedding}
    estimator = makers[model.facts["kind"]](model.facts)
    if "fill_values" in model and "fill_columns" not in model:
        estimator.set_params(missing=model["fill_values"].tolist())
    if isinstance(estimator, Isomap):
        landmarks = len(model["landmarks"]) if "landmarks" in model else None
        estimator.set_params(landmarks=landmarks, prune="pruned_edges" in model.facts)
    return estimator._adopt(model)


def _as_saved(model: Model, state: dict[str, Any], functions: dict[str, Any]) -> Estimator:
    kind, attributes = _CLASSES[state["class"]], state["attributes"]
    if state["on_dask"] and importlib.util.find_spec("dask"):
        kind = getattr(importlib.import_module("retino.dask"), kind.__name__)
    parameters = state["parameters"] | functions
    # Without its function, an embedding takes what that would have given.
    for name in {"metric", "affinity"} & set(state["unsaved"]) - set(functions):
        parameters[name], attributes = "precomputed", {"_dtype_": attributes["_dtype_"]}
    known = inspect.signature(kind).parameters
    parameters = {name: value for name, value in parameters.items() if name in known}
    estimator = kind(**parameters | state["fitted_with"])._adopt(model)._restore(attributes)
    estimator.set_params(**parameters)
    return estimator


def load(path: FilePath, **functions: Any) -> Any:
    """Opens a model that `save` or the command wrote, as a fitted estimator of its kind.

    Parameters
    ----------
    path : str or path
        The model file.
    functions : optional
        A file cannot hold a parameter that was a function, so give it again, as `metric=...`.
    """
    model = run(lambda context: Model(context, "model_load", os.fsencode(path)))
    try:
        state = loads(model[STATE].tobytes()) if STATE in model else {"unsaved": []}
        if others := set(functions) - set(state["unsaved"]):
            raise TypeError(f"the model holds its own {others.pop()}")
        is_known = state.get("class") in _CLASSES
        return _as_saved(model, state, functions) if is_known else _as_the_command_fitted(model)
    except (KeyError, ValueError) as error:
        raise ValueError(f"{path}: the model's {STATE} is damaged: {error!r}") from error
