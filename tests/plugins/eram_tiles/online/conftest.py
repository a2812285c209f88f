import pytest

import drills


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def kind(request):
    if request.param == "postgresql" and not drills.POSTGRES:
        pytest.skip("PostgreSQL is untested: set TURNLOOM_POSTGRES to a server's URL")
    return request.param


@pytest.fixture(scope="session")
def running(kind, tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    options = ("--open=race,rooms,top", "--workers=2", "--race-level=1", "--hints=1", *drills.UNLIMITED)
    with drills.new_database(kind, folder) as database, drills.Server(database, folder / "log", *options) as made:
        yield made


@pytest.fixture
def server(running):
    """Two workers with every mode open, on an empty database."""
    for table in ("matches", "players"):
        drills.query(running.database, f"DELETE FROM {table}")
    for table in ("seats", "completions", "blocks", "xp_intents"):  # SQLite cascades only if asked to
        drills.query(running.database, f"DELETE FROM {table}")
    return running


@pytest.fixture(scope="session")
def strict(tmp_path_factory):
    """Every mode closed, with a rate that a test can reach."""
    folder = tmp_path_factory.mktemp("strict")
    with drills.Server(f"sqlite:///{folder}/db", folder / "log", "--rate=50") as made:
        yield made


@pytest.fixture
def refusal():
    """The status and reason with which a call is refused."""
    from eram_tiles.online.messages import Refusal

    def refused(call, *arguments):
        with pytest.raises(Refusal) as caught:
            call(*arguments)
        return caught.value.status, caught.value.reason

    return refused
