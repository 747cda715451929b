import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pytest_addoption(parser):
    parser.addoption(
        "--first-case-in",
        action="append",
        default=[],
        metavar="FOLDER",
        help="run only the first case of each parametrised test in this folder, for a slow build",
    )


def pytest_collection_modifyitems(config, items):
    first = {}
    for item in items:
        is_thinned = item.path.parent.name in config.getoption("first_case_in")
        first.setdefault(item.function if is_thinned else item, item)
    items[:] = first.values()
