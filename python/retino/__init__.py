"""Finds where the columns of a table lie, and draws its rows as images."""

from ._library import lib as _lib
from ._load import load
from ._parameters import describe_parameters as _describe_parameters
from ._work import RetinoWarning
from .checking import Channel, Check, Fault, check, check_each
from .layout import GridLayout
from .manifold import MVU, Isomap, LocallyLinearEmbedding
from .neighbor_embedding import TSNE, UMAP
from .neighbors import nearest_neighbors
from .scaling import MDS, ClassicalMDS
from .som import SOM, SOMClassifier, SOMRegressor
from .spectral import SpectralEmbedding

__version__: str = _lib.retino_version().decode()
__all__ = [
    "MDS",
    "MVU",
    "SOM",
    "TSNE",
    "UMAP",
    "Channel",
    "Check",
    "ClassicalMDS",
    "Fault",
    "GridLayout",
    "Isomap",
    "LocallyLinearEmbedding",
    "RetinoWarning",
    "SOMClassifier",
    "SOMRegressor",
    "SpectralEmbedding",
    "check",
    "check_each",
    "load",
    "nearest_neighbors",
]

_OPTIONS = {"GridLayout": ("apply", "layout"), "check": ("check",)}
for _name in __all__:
    if _name != "RetinoWarning":
        _describe_parameters(globals()[_name], *_OPTIONS.get(_name, ("som",) * ("SOM" in _name)))
