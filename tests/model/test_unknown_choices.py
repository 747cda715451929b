"""A newer retino may add a method or a lattice. This one must not take it for one that it knows."""

import json
import zipfile

import pytest
from helpers import FIXTURES, refused, retino

CHOICES = [
    ("embedding-isomap", "method"),
    ("embedding-isomap", "metric"),
    ("embedding-pca", "metric"),
    ("embedding-lle", "variant"),
    ("embedding-stress", "variant"),
    ("som", "method"),
    ("som", "lattice"),
    ("som", "neighborhood"),
    ("som", "scale"),
    ("layout-grid", "method"),
    ("layout-check", "method"),
    ("layout-grid", "structure"),
    ("layout-grid", "scale"),
]
OPTIONAL_CHOICES = [
    ("embedding-isomap", "variant"),
    ("layout-grid", "effort"),
    ("layout-grid", "lattice"),
    ("layout-hex", "lattice"),
]


def changed(fixture, **facts):
    """A released model with other facts. None removes one."""
    with (
        zipfile.ZipFile(FIXTURES / f"v1-{fixture}.retino") as old,
        zipfile.ZipFile("changed.retino", "w") as new,
    ):
        for name in old.namelist():
            content = old.read(name)
            if name == "model.json":
                merged = json.loads(content) | facts
                content = json.dumps(
                    {key: fact for key, fact in merged.items() if fact is not None}
                )
            new.writestr(name, content)
    return "changed.retino"


def refusal(model):
    return refused("apply", model, FIXTURES / "rows.csv", "-o", "output.npy")


@pytest.mark.parametrize(("fixture", "fact"), CHOICES + OPTIONAL_CHOICES)
def test_an_unknown_choice_is_refused_by_name(fixture, fact):
    model = changed(fixture, **{fact: "novel"})
    for message in refusal(model), refused("report", model, "-o", "page.html"):
        assert "changed.retino" in message and f"the {fact} 'novel'" in message
        assert "newer retino" in message


@pytest.mark.parametrize(("fixture", "fact"), CHOICES)
def test_a_missing_choice_is_not_guessed(fixture, fact):
    assert f"does not give its {fact}" in refusal(changed(fixture, **{fact: None}))


def test_the_variant_of_another_method_is_refused():
    assert "the variant 'sammon'" in refusal(changed("embedding-lle", variant="sammon"))


def test_a_map_is_a_torus_or_is_not():
    assert "damaged" in refusal(changed("som", torus=2))


@pytest.mark.parametrize("fixture", ["som", "embedding-lle"])
def test_a_further_fact_is_no_reason_to_refuse(fixture):
    retino("apply", changed(fixture, remark="novel"), FIXTURES / "rows.csv", "-o", "output.npy")
