"""Collects each test that takes `host` once for every host that it applies to."""

from collections.abc import Callable
from pathlib import Path

import pytest

from harness import packages
from harness.hosts import HOSTS, Host
from harness.project import Project


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "needs(*features): only for hosts with all of these")
    config.addinivalue_line("markers", "lacks(*features): only for hosts with none of these")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "host" not in metafunc.fixturenames:
        return
    needs, lacks = (
        {feature for mark in metafunc.definition.iter_markers(name) for feature in mark.args}
        for name in ("needs", "lacks")
    )
    hosts = [host for host in HOSTS if needs <= host.features and not lacks & host.features]
    metafunc.parametrize("host", hosts, ids=lambda host: host.id, indirect=True, scope="module")


@pytest.fixture(scope="module")
def host(request: pytest.FixtureRequest) -> Host:
    host: Host = request.param
    return host


@pytest.fixture(scope="session")
def new_project(tmp_path_factory: pytest.TempPathFactory) -> Callable[[], Project]:
    """Makes projects for fixtures that share one host run between tests."""
    return lambda: Project(tmp_path_factory.mktemp("scratch"))


@pytest.fixture(scope="session")
def built(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A folder with the archives, the wheels and the npm packages."""
    return packages.build(tmp_path_factory.mktemp("packages"))


@pytest.fixture
def project(new_project: Callable[[], Project]) -> Project:
    return new_project()
