"""Where the estimators meet Dask collections, without importing Dask."""

import functools
import importlib
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])


def is_lazy(data: Any) -> bool:
    return hasattr(data, "__dask_graph__") and data.__dask_graph__() is not None


def on_dask() -> ModuleType:
    return importlib.import_module("retino.dask")


def row_by_row(method: Method) -> Method:
    """Given a Dask collection, the method gives a lazy Dask array."""

    @functools.wraps(method)
    def either(self: Any, X: Any, **options: Any) -> Any:
        if is_lazy(X):
            return on_dask()._map_rows(self, method.__name__, X, **options)
        return method(self, X, **options)

    return cast(Method, either)
