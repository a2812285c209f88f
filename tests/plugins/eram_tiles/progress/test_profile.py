import os
import random
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

import turnloom
from drills import certificate, kill_local_play
from eram_tiles.notation import HINT, SHUFFLE, UNDO, parse
from eram_tiles.observation import Tools
from eram_tiles.progress import BoardChanged, Profile, ProfileError, Reward
from paths import DATA
from profiles import clear, lose


@pytest.fixture
def profile(tmp_path):
    with Profile(tmp_path / "p.db") as made:
        yield made


def test_first_completions_open_levels_and_every_fifth_grants_tools_once(profile):
    assert (profile.level, profile.tools, profile.board) == (1, Tools(3, 3, 3), None)
    assert [clear(profile) for _ in range(5)] == [*[Reward(level, 0) for level in range(2, 6)], Reward(6, 1)]
    first = profile.outbox.completion(5)
    assert clear(profile, 5) is None
    assert (profile.level, profile.tools, profile.outbox.completion(5)) == (6, Tools(4, 4, 4), first)
    assert profile.xp_intents == [f"level {level}" for level in range(1, 6)]


@pytest.mark.parametrize("level", [0, 2, True, "1"])
def test_a_level_that_is_not_open_is_refused(profile, level):
    with pytest.raises(turnloom.UsageError, match="is not open"):
        profile.open(level)


def test_it_resumes_mid_board_with_its_tools_spent(profile):
    profile.open()
    for move in (*map(parse, certificate(1)[:5]), UNDO, SHUFFLE, HINT, HINT):
        state = profile.play(move).state
    with Profile(profile.path) as again:
        assert (again.open(), again.open(1), again.tools) == (state, state, Tools(2, 1, 2))


def test_a_retry_is_free_and_refills_nothing(profile):
    for _ in range(8):
        clear(profile)
    profile.open()
    profile.play(HINT)
    assert lose(profile).outcome.reason == "tray-full"
    state = profile.retry()
    assert (state.game.options.level, state.history, state.view.tools) == (9, [], Tools(4, 3, 4))


def test_a_refused_move_changes_nothing(profile):
    profile.open()
    before = profile.path.read_bytes()
    with pytest.raises(turnloom.IllegalAction):
        profile.play(UNDO)
    assert profile.path.read_bytes() == before


def test_a_move_and_its_reward_are_saved_together_or_not_at_all(profile):
    *moves, last = map(parse, certificate(1))
    profile.open()
    state = [profile.play(move).state for move in moves][-1]
    with closing(sqlite3.connect(profile.path)) as other:
        other.execute("CREATE TRIGGER t BEFORE INSERT ON xp_intents BEGIN SELECT RAISE(ABORT, 'no'); END")
        with pytest.raises(ProfileError):
            profile.play(last)
        assert (profile.board, profile.level) == (state, 1)
        other.execute("DROP TRIGGER t")
    assert profile.play(last).reward == Reward(2, 0)


def test_a_move_chosen_on_a_board_that_has_since_changed_is_not_played(profile):
    with Profile(profile.path) as other:
        profile.open(), other.open(), other.play(HINT)
        with pytest.raises(BoardChanged):
            profile.play(HINT)
        assert profile.open().view.tools == profile.tools == Tools(3, 2, 3)


def test_programs_that_share_a_profile_double_no_reward(tmp_path):
    def play(_):
        rewards = []
        with Profile(tmp_path / "shared.db") as profile:
            while (state := profile.open()).game.options.level <= 10:
                with suppress(BoardChanged):
                    rewards.append(profile.play(parse(certificate(state.game.options.level)[state.turn.number])).reward)
            assert (profile.tools, len(profile.xp_intents)) == (Tools(5, 5, 5), 10)
        return [reward.opened for reward in rewards if reward]

    with ThreadPoolExecutor(4) as pool:
        assert sorted(opened for each in pool.map(play, range(4)) for opened in each) == list(range(2, 12))


@pytest.mark.slow
def test_sudden_stops_lose_no_move_and_double_no_reward(tmp_path):
    assert kill_local_play(tmp_path / "p.db", 6, random.Random(1)) >= 1


def _sql(statement):
    def change(path):
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(statement)

    return change


@pytest.mark.parametrize(
    ("harm", "words"),
    [
        (lambda path: path.write_text("level = 12\n" * 50), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "is damaged"),
        (
            lambda path: path.write_bytes(path.read_bytes()[:8192] + b"\xff" * 4096 + path.read_bytes()[12288:]),
            "damaged",
        ),
        (_sql("UPDATE player SET board = replace(board, 'match', 'take')"), "is damaged (its board"),
        (_sql("DELETE FROM player"), "is damaged"),
        (_sql("DROP TABLE accounts"), "is damaged"),
        (_sql("PRAGMA user_version = 99"), "from a newer Turnloom"),
        (_sql("PRAGMA application_id = 0"), "not an ERAM profile"),
    ],
)
def test_a_damaged_or_newer_profile_is_reported_and_left_untouched(profile, sim, harm, words):
    clear(profile)
    harm(profile.path)
    before = profile.path.read_bytes()
    assert words in sim("eram profile --profile", profile.path).refusal
    assert (profile.path.read_bytes(), list(profile.path.parent.iterdir())) == (before, [profile.path])


def test_the_command_shows_the_profile_in_the_data_folder(sim):
    with Profile() as profile:
        clear(profile), profile.open(), profile.play(HINT)
    shown = sim("eram profile --json").json
    assert (shown["level"], shown["tools"]["hints"], shown["board"]["level"]) == (2, 2, 2)
    assert "Completions waiting for `sim eram sync`: 1." in sim("eram profile").out
    assert os.name != "posix" or profile.path.stat().st_mode & 0o077 == 0


def test_a_profile_needs_no_extra_and_no_numba(tmp_path):
    code = "import sys; from eram_tiles.progress import Profile; Profile(sys.argv[1]).open(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, tmp_path / "p.db"], text=True).split()
    assert {"numba", "numpy", "httpx", "sqlalchemy", "pydantic"}.isdisjoint(loaded)


def test_a_profile_of_format_1_opens_whole(tmp_path):
    shutil.copy(DATA / "profile-format-1.db", tmp_path)
    with Profile(tmp_path / "profile-format-1.db") as profile:
        (account,) = profile.outbox.accounts.values()
        assert (profile.level, profile.tools, len(profile.xp_intents)) == (7, Tools(3, 3, 3), 7)
        assert [str(step.move) for step in profile.open().history][-3:] == ["undo", "shuffle", "hint"]
        assert (account.name, account.confirmed_level) == ("Ἀριάδνη", 5)
        assert all(turnloom.resume(profile.outbox.completion(level)).outcome.winners for level in range(1, 7))
