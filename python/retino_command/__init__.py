"""The command `retino` of a wheel. It is no part of the package `retino`, which is slow to import.

This does what the launchers in src/platform/command/ do.
"""

import ctypes
import os
import sys
from glob import glob
from pathlib import Path


def main() -> int:
    here, words = Path(__file__).parent, sys.argv[1:]
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    if sys.platform == "win32":
        os.add_dll_directory(str(here.parent / "retino"))
        words = [
            each for word in words for each in sorted(glob(word.replace("[", "[[]"))) or [word]
        ]
    else:
        import signal

        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
    module = ctypes.CDLL(str(next(here.glob("retino_command.*"))))
    arguments = (ctypes.c_char_p * (len(words) + 2))(b"retino", *map(os.fsencode, words))
    return int(module.retino_command_main(len(words) + 1, arguments))
