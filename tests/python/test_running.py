"""Threads, forks, signals, progress and warnings."""

import io
import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import retino
from helpers import smooth_fields

TABLE = smooth_fields(500, 12, 12)


def cells(_=None):
    return retino.GridLayout((12, 12), n_jobs=2).fit(TABLE).cells_


def interrupt_endless_fit(seconds):
    # A shell's background jobs inherit a SIGINT that is ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer can only fire if the fit has released the GIL.
    threading.Timer(seconds, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        retino.SOM((9, 9), epochs=10**9).fit(TABLE)


def test_ctrl_c_stops_the_work():
    interrupt_endless_fit(0.3)
    assert not [thread for thread in threading.enumerate() if "perform" in thread.name]


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_long_fit_shows_progress_on_a_terminal(monkeypatch, is_terminal):
    screen = io.StringIO()
    screen.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(retino._work, "_SECONDS_BEFORE_PROGRESS", 0)
    interrupt_endless_fit(1)
    assert ("%|" in screen.getvalue()) == is_terminal


def test_two_threads_fit_at_once():
    with ThreadPoolExecutor(2) as pool:
        for result in pool.map(cells, range(6)):
            np.testing.assert_array_equal(result, cells())


def test_a_worker_forked_after_a_fit_can_fit():
    expected = cells()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        np.testing.assert_array_equal(pool.apply_async(cells).get(60), expected)


def test_notes_become_warnings_at_the_callers_line():
    pieces = np.r_[TABLE[:30], TABLE[30:60] + 100]
    with pytest.warns(retino.RetinoWarning, match="pieces") as caught:
        retino.Isomap().fit_transform(pieces)
    assert caught[0].filename == __file__
