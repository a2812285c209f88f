"""A pack's players, from one weekly version to the next."""

import io
import shutil

import pytest

import drills
from eram_tiles.design.packs.locking import lock_pack
from eram_tiles.levels.locks import read_lock
from eram_tiles.notation import parse
from eram_tiles.observation import Tools
from eram_tiles.online.client import Client
from eram_tiles.online.syncing import sign_in, sync
from eram_tiles.progress import PackProfile, Profile, Reward
from packs import clear, write_pack
from paths import DATA
from turnloom import UsageError

TOOLS = "[tools]\nfirst = 1\nevery = 2"


def locked(folder, *levels):
    return lock_pack(write_pack(folder, *levels, top=TOOLS), {})[1]


def test_no_version_takes_progress_or_gives_a_reward_twice(tmp_path):
    path = tmp_path / "p.db"
    with PackProfile(locked(tmp_path, *"abcde"), path) as profile:
        assert [clear(profile) for _ in range(3)] == [Reward(2, 0), Reward(3, 1), Reward(4, 0)]
        profile.open()
        profile.play(parse("hint"))
    with PackProfile(locked(tmp_path, "new", {"id": "b", "reroll": 1}, "c", "e", "x", "d"), path) as profile:
        assert (profile.open().turn.number, profile.playing, profile.level) == (1, 6, 1)
        assert (clear(profile, 2), profile.tools) == (None, Tools(2, 1, 2))
        with pytest.raises(UsageError, match="level 5 is not open"):
            profile.open(5)
        assert [clear(profile, level) for level in (6, 1, 4, 5)] == [
            Reward(1, 1),
            Reward(4, 0),
            Reward(5, 1),
            Reward(None, 0),
        ]
        assert len(profile.xp_intents) == 7
    with Profile(path) as built_in:
        assert (built_in.level, built_in.tools, built_in.board) == (1, Tools(3, 3, 3), None)


def test_sim_play_saves_a_locked_pack_and_refuses_a_stale_one(sim, tmp_path, monkeypatch):
    moves = locked(tmp_path, "a", "b").levels[0].certificate.replace(",", "\n")
    monkeypatch.setattr("sys.stdin", io.StringIO(moves + "\n"))
    assert "Level 1 cleared" in sim("play eram --pack pack.toml --profile p.db").out
    assert sim("eram profile --profile p.db --json").json["packs"] == {"pack": 1}
    write_pack(tmp_path, "a", "c", top=TOOLS)
    assert "new or edited: c; removed: b" in sim("play eram --pack pack.toml").refusal


def test_a_server_confirms_old_boards_and_waits_for_new_ones(kind, tmp_path, refusal):
    path, options = tmp_path / "p.db", ("--open=top", f"--pack={tmp_path}/served.lock", "--pace=0")
    with PackProfile(locked(tmp_path, *"abc"), path) as profile:
        clear(profile, first=["hint"]), clear(profile)
    locked(tmp_path, "c", {"id": "b", "reroll": 1})
    shutil.copy(tmp_path / "pack.lock", tmp_path / "served.lock")
    with (
        PackProfile(locked(tmp_path, "new", "c"), path) as profile,
        drills.new_database(kind, tmp_path) as database,
        drills.Server(database, tmp_path / "log", *options) as server,
        sign_in(profile, server.url, "Ada") as client,
    ):
        clear(profile, 1), clear(profile, 2)
        for _ in range(2):
            account = sync(profile, client)
            assert profile.pack_outbox.standings(account.id) == [("pack", 4, 3, {})]
        records, rival = profile.pack_outbox.completions("pack"), server.player("Bo")
        assert [rival.complete_in_pack("b", records["b"]) for _ in range(2)] == [1, 1]
        assert [(each.name, each.level) for each in client.top()] == [("Ada", 3), ("Bo", 1)]
        assert refusal(rival.complete_in_pack, "c", records["a"]) == (409, "unknown-board")
        assert refusal(rival.complete_in_pack, "a", records["a"].replace('"hints":1', '"hints":9')) == (
            422,
            "too-many-tools",
        )
        assert refusal(rival.complete_in_pack, "a", records["a"].replace('"hint",', '"flip 0",')) == (422, "blocked")
        client.delete_account()
        assert drills.query(database, "SELECT count(*) FROM pack_completions") == [(1,)]


def test_files_of_format_2_open_whole_and_the_pace_holds_a_rank_back(tmp_path):
    """Never regenerate these files."""
    for name in ("profile-format-2.db", "server-format-2.db"):
        shutil.copy(DATA / name, tmp_path)
    with PackProfile(read_lock(DATA / "pack-format-1.lock"), tmp_path / "profile-format-2.db") as profile:
        (account,) = profile.outbox.accounts.values()
        assert (profile.tools, profile.pack_outbox.standings(account.id)) == (Tools(2, 1, 2), [("pack", 2, 2, {})])
    database = f"sqlite:///{tmp_path}/server-format-2.db"
    drills.query(database, "UPDATE players SET registered_at = strftime('%s')")
    pace = "--pace=60", "--allowance=20"  # time for one level of 18 tiles
    with drills.Server(database, tmp_path / "log", "--open=top", f"--pack={DATA}/pack-format-1.lock", *pace) as server:
        client = Client(server.url, account.token)
        assert (client.me().pack.confirmed, [each.level for each in client.top()]) == (["a", "b"], [1])


def test_a_change_of_grants_gives_no_tool_twice(tmp_path):
    for every, granted in ((2, [0, 1]), (3, [0, 0, 0, 1])):
        lock = lock_pack(write_pack(tmp_path, *"abcdef", top=f"[tools]\nevery = {every}"), {})[1]
        with PackProfile(lock, tmp_path / "p.db") as profile:
            assert [clear(profile).tools for _ in granted] == granted
