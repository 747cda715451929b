"""Finds where the columns of a table lie, and draws its rows as images."""

from ._library import lib as _lib
from ._load import load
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
