"""The library's tables of options, which give Python its defaults and its parameters' names."""

import itertools
import math
import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from ._library import Option, lib

_FLAG, _INTEGER, _REAL, _CHOICE = range(4)


@cache
def _table(kind: str) -> dict[str, Option]:
    option_set = getattr(lib, f"retino_{kind}_option_set")()
    addresses = (lib.retino_option_at(option_set, index) for index in itertools.count())
    options = map(Option.from_address, itertools.takewhile(bool, addresses))
    return {option.name.decode(): option for option in options}


@cache
def parameters(kind: str) -> dict[str, str]:
    """From each option's name to its parameter's."""
    return {
        name: option.parameter.decode() if option.parameter else name.replace("-", "_")
        for name, option in _table(kind).items()
    }


def descriptions(kind: str) -> dict[str, str]:
    """By parameter: the command's help as a sentence, with parameters for the options it names."""

    def spelt(flag: re.Match[str]) -> str:
        return f"`{parameters(kind).get(flag[1], flag[1].replace('-', '_'))}`"

    found = {}
    for name, option in _table(kind).items():
        words = re.sub(r"--([a-z-]+)", spelt, option.help.decode())
        if option.kind == _CHOICE:
            choices = itertools.takewhile(bool, (option.choices[at] for at in itertools.count()))
            words += ". One of " + ", ".join(f'"{choice.decode()}"' for choice in choices)
        found[parameters(kind)[name]] = f"{words[0].upper()}{words[1:]}."
    return found


def _default(option: Option) -> Any:
    if option.kind == _CHOICE:
        choice = option.choices[int(option.fallback)].decode()
        return None if choice == "none" else choice
    if option.kind == _FLAG:
        return bool(option.fallback)
    if option.kind not in (_INTEGER, _REAL) or math.isnan(option.fallback):
        return None
    number = int if option.kind == _INTEGER else float
    return number(option.fallback) if option.fallback >= option.minimum else None


def defaults(kind: str) -> dict[str, Any]:
    """By parameter. None stands for an option that is not given."""
    return {parameters(kind)[name]: _default(option) for name, option in _table(kind).items()}


def chosen(kind: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """The options for which `values` has a parameter."""
    return {
        name.replace("-", "_"): values[parameter]
        for name, parameter in parameters(kind).items()
        if parameter in values
    }
