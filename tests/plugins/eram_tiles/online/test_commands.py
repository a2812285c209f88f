import json
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from random import Random

import httpx
import pytest
import sqlalchemy
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import drills
from eram_tiles.observation import Tools
from eram_tiles.online.client import Client, Unreachable
from eram_tiles.online.server.database import Database
from eram_tiles.online.server.tables import metadata
from eram_tiles.progress import Profile
from paths import DATA
from profiles import clear


@pytest.mark.slow
def test_a_profile_that_was_killed_on_the_way_syncs_and_is_ranked(server, sim, tmp_path):
    drills.kill_local_play(tmp_path / "p.db", 2, Random(1))
    cleared = max(12, sim("eram profile --profile p.db --json").json["level"])
    drills.play_and_acknowledge("p.db", cleared)
    assert "--name" in sim(f"eram sync --profile p.db --server {server.url}").refusal
    for more in (f"--server {server.url}/ --name 张伟", ""):
        synced = sim(f"eram sync --profile p.db --json {more}")
        assert (synced.status, synced.json["confirmed_level"], synced.json["waiting"]) == (0, cleared, 0)
    assert [(each["name"], each["level"]) for each in sim("eram top --profile p.db --json").json["top"]] == [
        ("张伟", cleared)
    ]
    assert "Hidden from" in sim("eram account --profile p.db --hide").out
    assert sim("eram top --profile p.db").out == "Nobody is ranked yet.\n"
    assert sim("eram account --profile p.db --delete").status == 0
    assert sim(f"eram sync --profile p.db --server {server.url} --name again --json").json["confirmed_level"] == cleared


def test_a_refused_completion_is_kept_until_its_level_is_cleared_again(server, sim):
    with Profile() as profile:
        for _ in range(6):
            clear(profile)
        profile.outbox.put(3, drills.completion(3, undos=99))
        profile.open(3)
        refused = sim(f"eram sync --server {server.url} --name Ada")
        assert (refused.status, "Level 3 was refused" in refused.out) == (1, True)
        assert "too-many-tools" in sim("eram profile").out
        assert (profile.open(3).view.tools, clear(profile, 3), profile.tools) == (Tools(0, 0, 0), None, Tools(4, 4, 4))
    assert sim("eram sync --json").json["confirmed_level"] == 6


def test_two_addresses_of_one_server_share_the_account(server, strict, sim):
    for url in (server.url.replace("127.0.0.1", "localhost"), server.url, strict.url):
        assert sim(f"eram sync --server {url} --name Ada").status == 0
    assert drills.query(server.database, "SELECT name FROM players") == [("Ada",)]
    with Profile() as profile:
        assert list(profile.outbox.accounts) == [server.url, strict.url]


def test_another_machines_address_gets_the_token_only_when_the_player_says_so(server, sim, monkeypatch):
    other = server.url.replace("127.0.0.1", "localhost")
    monkeypatch.setattr("eram_tiles.online.syncing._is_local", lambda url: url != other)
    sim(f"eram sync --server {server.url} --name Ada")
    assert "--move-to" in sim(f"eram sync --server {other} --name Ada").refusal
    assert f"at {other}" in sim(f"eram account --move-to {other}").out
    assert len(drills.query(server.database, "SELECT name FROM players")) == 1


def test_a_registration_whose_reply_is_lost_leaves_no_second_account(server, sim, monkeypatch):
    register = Client.register

    def unheard(*arguments):
        register(*arguments)
        raise Unreachable("the reply was lost")

    with monkeypatch.context() as patch:
        patch.setattr(Client, "register", unheard)
        assert sim(f"eram sync --server {server.url} --name Ada").status == 1
    assert sim("eram profile --json").json["accounts"] == []
    account = sim(f"eram sync --server {server.url} --name Bo --json").json
    assert drills.query(server.database, "SELECT id, name FROM players") == [(account["id"], "Bo")]


@pytest.mark.slow
def test_stalled_requests_are_closed(strict):
    starts = [b"", b"GET /healthz HTT", b"POST /v1/players HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n{"]
    connections = [socket.create_connection(("127.0.0.1", strict.port), timeout=30) for _ in starts]
    for connection, start in zip(connections, starts, strict=True):
        connection.sendall(start)
    for connection in connections:
        with connection, suppress(ConnectionResetError):
            assert connection.recv(99) == b""


@pytest.mark.slow
@pytest.mark.skipif(not drills.POSTGRES, reason="PostgreSQL is untested: set TURNLOOM_POSTGRES to a server's URL")
def test_transactions_ask_for_the_isolation_that_they_assume(tmp_path):
    with drills.new_database("postgresql", tmp_path) as url:
        name = sqlalchemy.make_url(url).database
        drills.query(url, f"ALTER DATABASE {name} SET default_transaction_isolation = 'repeatable read'")
        with closing(Database(url)) as database, database.transaction() as connection:
            assert connection.exec_driver_sql("SHOW transaction_isolation").scalar() == "read committed"


@pytest.mark.slow
def test_two_clients_finish_a_race_and_a_private_room(server, tmp_path):
    def race(name, *more):
        command = [sys.executable, "-m", "turnloom_sim", "eram", "race", "--server", server.url, "--name", name]
        command += ["--profile", tmp_path / name, "--json", *more]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def winners(*racers):
        return sorted(json.loads(racer.communicate(timeout=60)[0])["winner"] for racer in racers)

    assert winners(race("Ada"), race("Bo", "--bot=best")) == ["rival", "you"]
    host = race("Ada", "--host", "--timer=60")
    assert winners(race("Bo", "--join", host.stderr.readline().split()[-1].lower()), host) == ["rival", "you"]
    assert sorted(won[:4] for name in ("Ada", "Bo") for won in Profile(tmp_path / name).xp_intents) == ["race", "room"]


@pytest.mark.slow
def test_schemathesis_finds_no_server_error(server, tmp_path):
    assert "passed" in drills.schemathesis(server, 5, tmp_path)


def test_the_migrations_build_the_schema_that_the_code_uses(server):
    with Database(server.database).reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_server_database_of_format_1_opens_whole(tmp_path):
    for name in ("server", "profile"):
        shutil.copy(DATA / f"{name}-format-1.db", tmp_path)
    with Profile(tmp_path / "profile-format-1.db") as profile:
        (account,) = profile.outbox.accounts.values()
        with drills.Server(f"sqlite:///{tmp_path}/server-format-1.db", tmp_path / "log", "--open=top") as server:
            client = Client(server.url, account.token)
            me = client.me()
            assert (me.confirmed_level, [each.name for each in me.blocked]) == (5, ["Bo"])
            assert client.match(me.wins[0].split()[1]).board.observation["left"] == 0
            assert client.complete(profile.outbox.completion(6)) == client.top()[0].level == 6


def test_a_newer_or_foreign_database_is_refused_and_left_untouched(sim, tmp_path):
    shutil.copy(DATA / "profile-format-1.db", "profile.db")
    Path("text.db").write_text("no database " * 100)
    Database("sqlite:///newer.db").migrate()
    with closing(sqlite3.connect("newer.db")) as connection:
        connection.executescript("UPDATE alembic_version SET version_num = '99'; PRAGMA wal_checkpoint")
    for name, words in (("newer", "newer Turnloom"), ("profile", "already exists"), ("text", "not a database")):
        before = Path(f"{name}.db").read_bytes()
        assert words in sim(f"eram serve --port 0 --database sqlite:///{name}.db").refusal
        assert Path(f"{name}.db").read_bytes() == before


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("serve --open races", "--open: unknown mode"),
        ("serve --port 0 --database mysql://u:secret@h/d", "write --database as"),
        ("serve --port 0 --database sqlite://", "needs a file"),
        ("serve --port 0 --database postgresql://u:secret@/d?host=/no/such/folder", "cannot use the database"),
        ("serve --port 0 --database sqlite:///q.db?timeout=abc", "nothing after it"),
        ("profile --profile typo/p.db", "no profile at"),
        ("sync", "--server URL"),
        ("sync --server localhost:8000", "such as http://"),
        ("race --bot nobody", "unknown bot"),
        ("race --timer 60", "need --host"),
    ],
)
def test_wrong_usage_names_its_cause(sim, command, words):
    said = sim(f"eram {command}").refusal
    assert words in said
    assert "secret" not in said


def test_a_taken_port_and_a_server_that_is_down_are_reported(sim):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        port = ours.getsockname()[1]
        with pytest.raises(Unreachable, match="cannot reach"):
            Client(f"http://127.0.0.1:{port}", patience=0.2).modes()
        ours.listen()
        assert "already in use" in sim(f"eram serve --port {port}").refusal


def test_a_missing_extra_gives_the_install_command(sim, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    for module in ("eram_tiles.online.server.running", "turnloom_sim.serving.running"):
        monkeypatch.delitem(sys.modules, module, raising=False)
    assert 'pip install "turnloom[server]"' in sim("eram serve").refusal


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.slow
def test_a_stopped_server_answers_those_who_wait_and_leaves_no_worker(stop, tmp_path):
    server = drills.Server(f"sqlite:///{tmp_path}/db", tmp_path / "log", "--open=rooms", "--workers=2")
    ada = server.player()
    url, signed = f"{server.url}/v1/matches/{ada.host_room().id}", {"Authorization": f"Bearer {ada.token}"}
    with ThreadPoolExecutor() as pool, httpx.Client(headers=signed, timeout=20) as http:
        http.get(url)
        waiting = pool.submit(http.get, url, params={"after": 1})
        time.sleep(0.5)
        server.process.send_signal(stop)
        assert waiting.result().json()["phase"] == "waiting"
    server.process.communicate(timeout=20)  # a worker would hold the pipe open
    assert ("Traceback" in server.log.read_text(), (tmp_path / "db").stat().st_mode & 0o077) == (False, 0)


@pytest.mark.slow
@pytest.mark.skipif(not drills.POSTGRES, reason="PostgreSQL is untested: set TURNLOOM_POSTGRES to a server's URL")
def test_a_database_that_cannot_hold_every_name_is_refused(sim, tmp_path):
    with drills.new_database("postgresql", tmp_path, "ENCODING SQL_ASCII TEMPLATE template0 LOCALE 'C'") as database:
        assert "is in SQL_ASCII" in sim("eram serve --port 0 --database", database).refusal
