"""An estimator's parameters as JSON, and back. Unlike a pickle, it runs no code from a file."""

import base64
import importlib
import io
import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse


class UnsavableError(ValueError):
    """For a function, or an object of a kind that is not known here."""


def _packed(write: Callable[[io.BytesIO], None]) -> str:
    write(file := io.BytesIO())
    return base64.b64encode(file.getvalue()).decode()


def _unpacked(text: str) -> io.BytesIO:
    return io.BytesIO(base64.b64decode(text))


def _take_apart(value: Any) -> tuple[str, Any]:
    """The kind of a value that JSON lacks, and parts that are simpler."""
    if isinstance(value, np.generic):
        return "scalar", np.asarray(value)
    if isinstance(value, np.ndarray) and value.dtype == object:
        return "objects", value.tolist()
    if isinstance(value, np.ndarray):
        return "array", _packed(lambda file: np.save(file, value, allow_pickle=False))
    if sparse.issparse(value):
        return "sparse", _packed(lambda file: sparse.save_npz(file, value.tocsr()))
    if isinstance(value, tuple | set | range):
        return "set" if isinstance(value, set) else "tuple", list(value)
    if isinstance(value, Mapping):
        return "dict", [list(item) for item in value.items()]
    if isinstance(value, os.PathLike):
        return "path", os.fspath(value)
    if isinstance(value, np.random.RandomState):
        return "random", value.get_state()
    if hasattr(value, "iloc") and value.ndim == 2:
        columns = {name: column.to_numpy() for name, column in value.items()}
        return "frame", [columns, value.index.to_numpy(), value.index.name]
    if hasattr(value, "get_contact_count"):
        return "probes" if hasattr(value, "probes") else "probe", value.to_dict()
    if hasattr(value, "get_positions"):
        return "montage", value.get_positions()
    raise UnsavableError(type(value).__name__)


def _frame(columns: dict[Any, Any], index: Any, name: Any) -> Any:
    pandas = importlib.import_module("pandas")
    return pandas.DataFrame(columns, pandas.Index(index, name=name))


def _random(state: Any) -> Any:
    random = np.random.RandomState()
    random.set_state(state)
    return random


_MAKERS: dict[str, Callable[[Any], Any]] = {
    "scalar": lambda array: array[()],
    "objects": lambda items: np.array(items, object),
    "array": lambda text: np.load(_unpacked(text), allow_pickle=False),
    "sparse": lambda text: sparse.load_npz(_unpacked(text)),
    "tuple": tuple,
    "set": set,
    "dict": dict,
    "path": Path,
    "random": _random,
    "frame": lambda parts: _frame(*parts),
    "probe": lambda parts: importlib.import_module("probeinterface").Probe.from_dict(parts),
    "probes": lambda parts: importlib.import_module("probeinterface").ProbeGroup.from_dict(parts),
    "montage": lambda parts: importlib.import_module("mne").channels.make_dig_montage(**parts),
}


def to_plain(value: Any) -> Any:
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, list):
        return [*map(to_plain, value)]
    kind, parts = _take_apart(value)
    return {kind: to_plain(parts)}


def _make(tagged: dict[str, Any]) -> Any:
    ((kind, parts),) = tagged.items()
    try:
        return _MAKERS[kind](parts)
    except ImportError:  # places serve only another fit, which this machine could not give them
        return None


def dumps(value: Any) -> bytes:
    return json.dumps(to_plain(value)).encode()


def loads(text: bytes) -> Any:
    return json.loads(text, object_hook=_make)
