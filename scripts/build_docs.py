"""build_docs.py BUILD makes the manual's site in BUILD/site. A warning or a dead link fails it."""

import logging
import shutil
import sys
from pathlib import Path

import reference
from mkdocs.commands.build import build
from mkdocs.config import load_config
from reference import ROOT


def gather(pages: Path, command: Path) -> list[str]:
    """As they lie in the checkout, so that their links hold. Gives the reference's pages."""
    shutil.rmtree(pages, ignore_errors=True)
    for folder in "docs", "examples":
        shutil.copytree(
            ROOT / folder, pages / folder, ignore=shutil.ignore_patterns("*.yml", "*.txt")
        )
    for page in ROOT.glob("*.md"):
        shutil.copy(page, pages)
    made = {f"docs/reference/{name}": text for name, text in reference.pages(command).items()}
    for name, text in made.items():
        (pages / name).parent.mkdir(parents=True, exist_ok=True)
        (pages / name).write_text(text)
    return [*made]


def main() -> None:
    logging.basicConfig(format="%(levelname)s: %(message)s")
    folder = Path(sys.argv[1]).resolve()
    made = gather(folder / "pages", folder / "retino")
    places = {"docs_dir": str(folder / "pages"), "site_dir": str(folder / "site")}
    config = load_config(str(ROOT / "docs/mkdocs.yml"), strict=True, **places)
    parts = {"Command reference": "/command", "Python reference": "/python/", "C reference": "/c/"}
    config["nav"] += [
        {title: [page for page in made if part in page]} for title, part in parts.items()
    ]
    build(config)
    print(f"Built {folder / 'site/index.html'}")


if __name__ == "__main__":
    main()
