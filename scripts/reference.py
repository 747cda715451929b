"""The manual's reference, as Markdown, from the command's help, the docstrings and the headers."""

import inspect
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import retino
import retino.dask

ROOT = Path(__file__).parents[1]


def fenced(text: str, language: str = "text") -> str:
    return f"```{language}\n{text.strip()}\n```\n"


def command_page(command: Path) -> Iterator[str]:
    def say(*words: str) -> str:
        return subprocess.check_output([command, *words], text=True)

    yield "# The command\n"
    yield fenced(overview := say("--help"))
    for name in re.findall(r"^  (\w+) ", overview.split("Commands:")[1].split("\n\n")[0], re.M):
        yield f"## {name}\n"
        yield fenced(say(name, "--help-all"))


def public_objects() -> dict[str, Any]:
    on_dask = {name: getattr(retino.dask, name) for name in retino.dask.__all__}
    return {f"retino.{name}": getattr(retino, name) for name in retino.__all__} | {
        f"retino.dask.{name}": each for name, each in on_dask.items() if "dask" in each.__module__
    }


def public_methods(owner: Any) -> dict[str, Any]:
    """Without those that scikit-learn's base classes bring."""
    return {
        name: method
        for name, method in inspect.getmembers(owner, inspect.isfunction)
        if not name.startswith("_") and method.__module__.startswith("retino")
    }


def as_markdown(docstring: str) -> Iterator[str]:
    """From NumPy's form of a docstring."""
    summary, *sections = re.split(r"^(\w+)\n---+\n", docstring, flags=re.M)
    yield summary
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        yield f"**{title}**\n"
        if title == "Examples":
            yield fenced(body, "pycon")
            continue
        for entry in re.split(r"\n(?=\S)", body.strip()):
            head, _, words = entry.partition("\n")
            names, _, kind = (part.strip() for part in head.partition(" :"))
            yield f"- `{names}`{f' ({kind})' if kind else ''} {' '.join(words.split())}"
        yield ""


def python_page(name: str, public: Any) -> Iterator[str]:
    yield f"# {name}\n"
    yield from as_markdown(inspect.getdoc(public) or "")
    methods = public_methods(public) if "dask" not in name else {}
    for own, method in methods.items():
        parameters = [each for each in inspect.signature(method).parameters if each != "self"]
        yield f"## {own}\n\n`{own}({', '.join(parameters)})`\n"
        yield from as_markdown(inspect.getdoc(method) or "")


@dataclass
class Declaration:
    """Of a header, with the comment above it. Only a function has a name and parameters."""

    comment: str
    code: str
    name: str | None
    parameters: list[str]


def declarations(header: Path) -> Iterator[Declaration]:
    pattern = r"^(/\*(?:(?!\*/).)*\*/\n)?(RETINO_API [^;]*;|typedef [^;{]*(?:\{.*?^\}[^;]*)?;|#define RETINO_(?:MAX|AUTO|SHAPE|TRIAL|VERSION)[^\n]*)"  # noqa: E501
    for comment, code in re.findall(pattern, header.read_text(), re.M | re.S):
        words = " ".join(re.sub(r"^/\*|\*/$|^ \* ?", "", comment.strip(), flags=re.M).split())
        call = re.match(r"RETINO_API [^(]*?(\w+)\((.*)\);", code, re.S)
        parameters = re.findall(r"(\w+)(?:,|$)", call[2]) if call and call[2] != "void" else []
        code = re.sub(r"\s+", " ", code.removeprefix("RETINO_API ")) if call else code
        yield Declaration(words, code, call[1] if call else None, parameters)


def header_page(header: Path) -> Iterator[str]:
    yield f"# {header.name}\n"
    opening = header.read_text().partition("*/")[0]
    yield " ".join(re.sub(r"^/\*|^ \*", "", opening, flags=re.M).split()) + "\n"
    yield "All functions [share some parameters](../../library.md#what-all-functions-share).\n"
    for each in declarations(header):
        title = each.name or re.findall(r"(?i)retino_\w+", each.code)[0]
        yield f"## {title}\n"
        yield fenced(each.code.replace(", ", ",\n    ") if each.name else each.code, "c")
        yield each.comment + "\n"


def headers() -> list[Path]:
    return sorted(path for path in ROOT.glob("include/retino/*.h") if path.name != "retino.h")


def pages(command: Path) -> dict[str, str]:
    """By their paths below the reference's folder."""
    parts = {"command.md": command_page(command)}
    parts |= {f"python/{name}.md": python_page(name, own) for name, own in public_objects().items()}
    parts |= {f"c/{header.stem}.md": header_page(header) for header in headers()}
    return {path: "\n".join(lines) for path, lines in parts.items()}
