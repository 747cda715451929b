"""The layer check finds each kind of fault in a small library that is otherwise sound."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "check_layers.py"
SOUND = {
    "src/core/low.h": "int low(void);",
    "src/core/low.c": '#include "core/low.h"\nint low(void) { return 1; }',
    "src/io/text/high.h": "int high(void);",
    "src/io/text/high.c": '#include "core/low.h"\nint high(void) { return low(); }',
    "cli/command.h": "",
    "cli/main.c": '#include "command.h"',
}


def calling(name, other):
    return f"int {other}(void); int {name}(void) {{ return {other}(); }}"


def build(files):
    commands = []
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text + "\n")
    Path("build").mkdir()
    for number, source in enumerate(Path("src").resolve().rglob("*.c")):
        command = ["cc", "-I../src", "-o", f"{number}.o", "-c", str(source)]
        subprocess.run(command, cwd="build", check=True)
        folder = str(Path("build").resolve())
        commands.append({"directory": folder, "command": " ".join(command), "file": str(source)})
    Path("build/compile_commands.json").write_text(json.dumps(commands))


def check():
    Path("scripts").mkdir()
    script = shutil.copy(SCRIPT, "scripts")
    return subprocess.run([sys.executable, script], capture_output=True, text=True)


def test_a_sound_library_passes():
    build(SOUND | {f"src/core/more{number}.c": "" for number in range(15)})
    result = check()
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({"src/core/up.h": '#include "io/text/high.h"'}, "up.h includes src/io/text/high.h, whose"),
        ({"src/io/stream/up.h": '#include "../text/high.h"'}, "up.h includes src/io/text/high.h"),
        ({"src/core/up.c": calling("up", "high")}, "up.c uses high of src/io/text/high.c, whose"),
        ({"src/core/a.h": '#include "b.h"', "src/core/b.h": '#include "a.h"'}, "a circle"),
        ({f"src/core/{a}.c": calling(a, b) for a, b in ["ab", "bc", "ca"]}, "a circle"),
        ({f"src/core/more{number}.c": "" for number in range(16)}, "src/core has 17 sources"),
        ({f"cli/more{number}.c": "" for number in range(16)}, "cli has 17 sources"),
        ({"src/io/novel/a.c": ""}, "src/io/novel has no place"),
        ({"cli/peek.c": '#include "core/low.h"'}, "private header core/low.h"),
        ({"cli/peek.c": '#include "../src/core/low.h"'}, "private header ../src/core/low.h"),
    ],
)
def test_a_fault_is_named(files, fault):
    build(SOUND | files)
    result = check()
    assert result.returncode == 1 and fault in result.stderr
    assert len(result.stderr.splitlines()) == 1


def test_an_old_build_proves_nothing():
    build(SOUND)
    os.utime("build/0.o", (0, 0))
    result = check()
    assert result.returncode == 1 and "out of date" in result.stderr
