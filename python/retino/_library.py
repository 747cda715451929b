"""Loads the C library and declares its functions."""

import ctypes as c
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# In the order of retino_type.
TYPES: list[np.dtype[Any]] = [
    np.dtype(code) for code in "? u1 i1 u2 i2 u4 i4 u8 i8 f2 f4 f8 g".split()
]

ProgressCallback = c.CFUNCTYPE(c.c_bool, c.c_void_p, c.c_char_p, c.c_double)
RowReader = c.CFUNCTYPE(c.c_bool, c.c_void_p, c.c_int64, c.c_int64, c.c_void_p)
NoteCallback = c.CFUNCTYPE(None, c.c_void_p, c.c_int, c.c_char_p)


class Shape(c.Structure):
    _fields_ = [("axes", c.c_int64), ("extent", c.c_int64 * 8)]

    def as_tuple(self) -> tuple[int, ...]:
        return tuple(self.extent[: self.axes])


class Option(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("kind", c.c_int),
        ("offset", c.c_size_t),
        ("value_name", c.c_char_p),
        ("help", c.c_char_p),
        ("fallback", c.c_double),
        ("minimum", c.c_double),
        ("maximum", c.c_double),
        ("choices", c.POINTER(c.c_char_p)),
        ("parameter", c.c_char_p),
    ]


class Handle:
    """Owns a C object, which the library fills in through `out`."""

    def __init__(self, free: Callable[[c.c_void_p], None], address: int | None = None) -> None:
        self._as_parameter_ = c.c_void_p(address)
        self.out = c.pointer(self._as_parameter_)
        self.borrowed: list[object] = []
        # At exit, another thread may still be working on the object.
        weakref.finalize(self, free, self._as_parameter_).atexit = False


_KINDS = {
    "-": None,
    "p": c.c_void_p,
    "t": c.c_char_p,
    "b": c.c_bool,
    "e": c.c_int,
    "i": c.c_int64,
    "z": c.c_size_t,
    "d": c.c_double,
    "S": Shape,
}

# The result, then the arguments: pointer, text, boolean, enumeration, integer, size, double, shape.
_SIGNATURES = {
    "version": "t",
    "free": "-p",
    "column_status_name": "te",
    "context_new": "p",
    "context_free": "-p",
    "context_message": "tp",
    "context_set_threads": "-pi",
    "context_set_memory": "-pi",
    "context_set_progress": "-ppp",
    "context_set_notes": "-ppp",
    "apply_option_set": "p",
    "check_option_set": "p",
    "embed_option_set": "p",
    "layout_option_set": "p",
    "report_option_set": "p",
    "som_option_set": "p",
    "options_new": "pp",
    "option_at": "ppi",
    "option_parse": "eppptt",
    "option_lend": "eppptp",
    "source_from_strided": "eppeiiiip",
    "source_from_csr": "eppeppeiiip",
    "source_from_reader": "epppeiip",
    "source_set_rate": "-pd",
    "source_set_input_columns": "epppip",
    "source_set_places": "-pp",
    "source_with_missing": "epppp",
    "source_align": "epppp",
    "guess_role": "etbpi",
    "source_free": "-p",
    "source_set_column_names": "eppp",
    "source_set_labels": "epppip",
    "source_set_row_shape": "eppp",
    "source_type": "ep",
    "source_rows": "ip",
    "source_row_shape": "Sp",
    "source_read": "eppipp",
    "source_write_classes": "epptt",
    "moments_new": "epip",
    "moments_free": "-p",
    "moments_set_min_shared": "-pi",
    "moments_find_missing": "epppp",
    "moments_set_missing": "eppp",
    "moments_add": "epppi",
    "moments_merge": "eppp",
    "moments_rows": "ip",
    "moments_packed_size": "zp",
    "moments_pack": "-pp",
    "moments_unpack": "eppzp",
    "moments_set_partners": "epppz",
    "partners_worth_sharing": "eppp",
    "partners_size": "zp",
    "partners_search": "eppiip",
    "partners_merge": "-ppz",
    "layout_fit": "epppp",
    "layout_fit_moments": "epppp",
    "positions_write": "eppt",
    "probe_write": "eppt",
    "kilosort_write": "eppt",
    "edges_write": "eppt",
    "places_new": "eppiipp",
    "places_open": "eptp",
    "places_rename": "eppt",
    "places_set_units": "eppt",
    "places_free": "-p",
    "check": "eppppp",
    "faults_json": "eppp",
    "check_file": "eptpppp",
    "check_is_mendable": "epp",
    "channels_write": "epptt",
    "study_open": "eppip",
    "study_recording": "tpi",
    "study_free": "-p",
    "embed": "epppp",
    "nearest_rows": "epppp",
    "judge_points": "epppipp",
    "isomap_paths": "epppp",
    "som_fit": "epppp",
    "som_update": "epppp",
    "som_moments_new": "eppp",
    "som_start": "epppp",
    "som_sums_count": "ip",
    "som_sample": "ipp",
    "som_add": "epppp",
    "som_step": "epppp",
    "model_free": "-p",
    "model_array": "pptpp",
    "model_column_name": "tpi",
    "model_json": "eppp",
    "model_annotate": "epptpzpp",
    "model_apply": "eppppp",
    "model_save": "eppt",
    "model_load": "eptp",
    "model_pack": "epppp",
    "model_unpack": "eppzp",
    "report_write": "epppt",
    "figure_marks": "epppp",
}


def _load() -> c.CDLL:
    folders = Path(__file__).parent, Path(__file__).resolve().parents[2] / "build"
    found = (
        folder / f"libretino.{ending}" for folder in folders for ending in ("so", "dylib", "dll")
    )
    path = next((each for each in found if each.exists()), None)
    if path is None:
        raise ImportError("retino's C library is missing: install with pip, or ./run build")
    library = c.CDLL(str(path))
    for name, signature in _SIGNATURES.items():
        function = getattr(library, "retino_" + name)
        function.restype, *function.argtypes = (_KINDS[letter] for letter in signature)
    return library


lib = _load()
free = lib.retino_free


def view(address: int | None, dtype: np.dtype[Any], shape: tuple[int, ...]) -> Array:
    """The library's own memory, as an array that must not outlive it."""
    size = int(np.prod(shape)) * dtype.itemsize
    return np.ndarray(shape, dtype, memoryview((c.c_char * size).from_address(address or 0)))
