"""Calls into the library: errors, notes, progress and Ctrl-C."""

import ctypes as c
import inspect
import re
import sys
import threading
import time
import warnings
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from joblib import effective_n_jobs
from tqdm import tqdm

from ._library import Handle, NoteCallback, ProgressCallback, free, lib
from ._options import parameters

Result = TypeVar("Result")

_SECONDS_BEFORE_PROGRESS = 1.0
_ERRORS = {1: ValueError, 2: ValueError, 3: OSError, 4: MemoryError, 7: NotImplementedError}


class RetinoWarning(UserWarning):
    """A note or a warning from the C library.

    Examples
    --------
    >>> import warnings
    >>> warnings.simplefilter("ignore", RetinoWarning)
    """


def _option_text(value: object) -> bytes:
    if isinstance(value, tuple | list) or getattr(value, "ndim", 0) == 1:
        return "x".join(map(str, value)).encode()  # type: ignore[call-overload]
    return {"True": "1", "False": "0"}.get(str(value), str(value)).encode()


class Context:
    """Lives on the thread that does the work."""

    def __init__(self, n_jobs: int | None, memory: int | None) -> None:
        self.notes: list[str] = []
        self.stage, self.fraction, self.is_cancelled = "working", -1.0, False
        self._threads = 0 if n_jobs in (None, -1) else effective_n_jobs(n_jobs)
        self._bytes = int(memory or 0) << 20
        self._address: int | None = None
        self.callback_error: BaseException | None = None
        self._parameters: dict[str, str] = {}  # of the options that the job has used

    def _in_python_words(self, text: bytes) -> str:
        """The library names options as the command spells them."""

        def parameter(match: re.Match[str]) -> str:
            return self._parameters.get(match[1], match[1].replace("-", "_"))

        words = re.sub(r"--missing none\b", 'missing="none"', text.decode(errors="replace"))
        words = re.sub(r"--missing (?=[-\d])", "missing=", words)
        return re.sub(r"(?<!\S)--([a-z][a-z-]*)", parameter, words)

    def _on_progress(self, _: object, stage: bytes, fraction: float) -> bool:
        self.stage, self.fraction = stage.decode(), fraction
        return not self.is_cancelled

    def _on_note(self, _: object, __: int, text: bytes) -> None:
        self.notes.append(self._in_python_words(text))

    def perform(self, job: Callable[["Context"], Result], outcome: Future[Result]) -> None:
        on_progress, on_note = ProgressCallback(self._on_progress), NoteCallback(self._on_note)
        try:
            self._address = lib.retino_context_new()
            if not self._address:
                raise MemoryError
            lib.retino_context_set_threads(self._address, self._threads)
            lib.retino_context_set_memory(self._address, self._bytes)
            lib.retino_context_set_progress(self._address, on_progress, None)
            lib.retino_context_set_notes(self._address, on_note, None)
            outcome.set_result(job(self))
        except BaseException as error:
            outcome.set_exception(error)
        finally:
            lib.retino_context_free(self._address)

    def call(self, name: str, *arguments: object) -> None:
        if self.is_cancelled:
            raise InterruptedError
        if status := getattr(lib, "retino_" + name)(self._address, *arguments):
            if self.callback_error:
                raise self.callback_error
            message = self._in_python_words(lib.retino_context_message(self._address))
            raise _ERRORS.get(status, RuntimeError)(message)

    def options(self, kind: str, values: Mapping[str, object]) -> Handle:
        """None keeps an option's default. A Handle or a pointer is lent, as is what a function
        of the context gives."""
        self._parameters |= parameters(kind)
        option_set = getattr(lib, f"retino_{kind}_option_set")()
        if not (address := lib.retino_options_new(option_set)):
            raise MemoryError
        options = Handle(free, address)
        for name, stated in values.items():
            if stated is None:
                continue
            value = stated(self) if callable(stated) else stated
            is_lent = isinstance(value, Handle | c.c_void_p | c.c_char_p)
            given = value if is_lent else _option_text(value)
            options.borrowed.append(given)
            setter = "option_lend" if is_lent else "option_parse"
            self.call(setter, option_set, options, name.replace("_", "-").encode(), given)
        return options


def _wait_with_progress(context: Context, outcome: Future[Any]) -> None:
    is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    started, bar = time.monotonic(), None
    try:
        while not wait([outcome], 0.1).done:
            if is_watched and time.monotonic() - started > _SECONDS_BEFORE_PROGRESS:
                if bar is None:
                    bar = tqdm(total=1, leave=False)
                is_known = context.fraction >= 0
                bar.bar_format = "{l_bar}{bar}| {elapsed}" if is_known else "{desc}: {elapsed}"
                bar.n = min(max(context.fraction, 0), 1)
                bar.set_description_str(context.stage)
    finally:
        if bar is not None:
            bar.close()


def warn(text: str) -> None:
    """Blames the nearest caller outside this package and scikit-learn."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").split(".")[0] in ("retino", "sklearn"):
        frame, level = frame.f_back, level + 1
    warnings.warn(text, RetinoWarning, stacklevel=level)


def run(
    job: Callable[[Context], Result], n_jobs: int | None = 1, memory: int | None = None
) -> Result:
    """The job gets a thread of its own, as ctypes would swallow an exception that a signal handler
    raised inside a callback."""
    context, outcome = Context(n_jobs, memory), Future[Result]()
    worker = threading.Thread(target=context.perform, args=(job, outcome), daemon=True)
    try:
        worker.start()
        _wait_with_progress(context, outcome)
    finally:
        context.is_cancelled = True
        if worker.ident:
            worker.join()
    for note in context.notes:
        warn(note)
    return outcome.result()
