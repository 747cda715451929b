"""trim_abi.py RELEASED_HEADERS OLD.xml NEW.xml cuts what may change out of two files from abidw.

abidiff's own rule for appended fields is not used, so that all else in a struct is still compared.
"""

import re
import sys
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

# Callers pass the size of these structs, or never make one, so they may gain fields at their end.
GROWING = re.compile("retino_([a-z]+_options|score|fault|option)")


def structs(library: Element) -> list[Element]:
    return [struct for struct in library.iter("class-decl") if "size-in-bits" in struct.attrib]


def cut(struct: Element, bits: int) -> None:
    for field in struct.findall("data-member"):
        if int(field.attrib["layout-offset-in-bits"]) >= bits:
            struct.remove(field)
            struct.set("size-in-bits", str(bits))


def drop_first_version(library: Element) -> None:
    """The release had no versions, and abidiff compares no types of symbols that differ so."""
    for element in library.iter():
        if element.get("version") == "RETINO_0.1":
            del element.attrib["version"], element.attrib["is-default-version"]
        if symbol := element.get("elf-symbol-id"):
            element.set("elf-symbol-id", symbol.removesuffix("@@RETINO_0.1"))


def main(headers: str, old_path: str, new_path: str) -> None:
    text = "".join(path.read_text() for path in Path(headers).glob("*.h"))
    opaque = re.findall(r"typedef struct (\w+) \1;", text)
    old, new = (ElementTree.parse(path).getroot() for path in (old_path, new_path))
    if not structs(old) or not structs(new):
        sys.exit("A library has no debugging information.")
    sizes = {struct.get("name"): int(struct.attrib["size-in-bits"]) for struct in structs(old)}
    for struct in structs(old) + structs(new):
        name = struct.attrib["name"]
        if name in opaque:
            cut(struct, 0)
        elif name in sizes and GROWING.fullmatch(name):
            cut(struct, sizes[name])
    drop_first_version(new)
    Path(old_path).write_bytes(ElementTree.tostring(old))
    Path(new_path).write_bytes(ElementTree.tostring(new))


if __name__ == "__main__":
    main(*sys.argv[1:])
