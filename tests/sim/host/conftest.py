import pytest

from hosting import Host


@pytest.fixture
def fresh(tmp_path):
    return lambda *options: Host(f"sqlite:///{tmp_path}/db", tmp_path / "log", *options)
