import io
import json
import os
import re
import sys
import time

import pytest

import turnloom
from drills import certificate

pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.skipif(os.name != "posix", reason="it needs a pty")


@pytest.fixture
def terminal(tmp_path):
    def spawn(command):
        words = ["-m", "turnloom_sim", "play", *command.split()]
        environment = os.environ | {"TERM": "xterm-256color"}
        child = pexpect.spawn(sys.executable, words, cwd=tmp_path, env=environment, encoding="utf-8", timeout=90)
        child.delaybeforesend = None
        return child

    return spawn


def answer(child, typed):
    """Returns what was shown before the prompt."""
    child.expect_exact("> ")
    child.sendline(typed)
    return plain(child.before)


def plain(shown):
    return re.sub(r"\x1b\[[0-9;]*m", "", shown)


def ending(child):
    child.expect(pexpect.EOF)
    assert child.wait() == 0
    return plain(child.before)


@pytest.mark.parametrize("game", ["master", "duel -o max_rounds=2", "btc -o players=3 --bot casual", "connect_four"])
@pytest.mark.slow
def test_each_game_is_played_to_its_end_by_following_hints(game, terminal, tmp_path):
    child = terminal(f"{game} --seed 5 --log game.jsonl")
    while child.expect(["> ", r"\[1m[^\r]*( win|You lose)"]) == 0:
        child.sendline("hint")
        child.expect(r"To play it, type: (.*?)(\x1b|\r)")
        answer(child, child.match[1].upper())
    ending(child)
    record = turnloom.verify((tmp_path / "game.jsonl").read_text())
    assert (record.agents[0], bool(record.outcome)) == ("human", True)


def test_eram_plays_the_profile_in_colour_and_a_mistyped_move_costs_nothing(terminal, sim):
    child = terminal("eram")
    for typed in ("99", "0", "match 1", "\N{SNOWMAN}", "undo"):
        answer(child, typed)
        child.expect_exact("Not played")
    for move in certificate(1):
        answer(child, move.split(None, 1)[1])
        assert "\x1b[" in child.before
    assert "Level 1 cleared" in answer(child, "")
    assert "level 2" in answer(child, "quit")
    ending(child)
    assert sim("eram profile --json").json["level"] == 2


def test_people_at_one_keyboard_do_not_see_each_others_secrets(terminal):
    child = terminal("btc --bot human --seed 1")
    hands = [" ".join(turnloom.load("btc").start(1).observe(seat).tiles) for seat in (0, 1)]
    for typed, seen in (("ready", None), ("guess 0b 0w 1b 1w 2b", 0), ("", 0), ("ready", None), ("quit", 1)):
        shown = answer(child, typed)
        assert [hand in " ".join(shown.split()) for hand in hands] == [seen == 0, seen == 1]
        assert ("\x1b[3J" in shown) == (seen is None)


@pytest.fixture
def play(sim, monkeypatch):
    def typing(command, typed=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        return sim(f"play {command}")

    return typing


def test_a_logged_game_is_resumed_and_then_followed_by_another(play, tmp_path):
    play("master -o rows=3 --seed 1 --log g.jsonl", "\ufeff red, RED yellow bl \r\n")
    assert "exists" in play("master --log g.jsonl").refusal
    assert "is not this one" in play("master -o rows=4 --log g.jsonl --resume").refusal
    assert "You lose" in play("master --log g.jsonl --resume", "guess 1...\r1111\r").out
    play("btc --log g.jsonl --resume")
    first, second = map(turnloom.verify, (tmp_path / "g.jsonl").read_text().splitlines())
    assert (first.moves, second.game) == (("guess 1123", "guess 1...", "guess 1111"), "btc")


def test_a_log_cannot_choose_code_to_run(play, tmp_path):
    record = {"format": 1, "game": "duel", "agents": ["human", "cmd:touch ran"], "moves": []}
    (tmp_path / "g.jsonl").write_text(json.dumps(record))
    assert "give it with --bot" in play("duel --log g.jsonl --resume").refusal
    assert (play("duel --log g.jsonl --resume --bot random").status, (tmp_path / "ran").exists()) == (0, False)


def test_a_bot_that_fails_forfeits(play, tmp_path):
    (tmp_path / "bad.py").write_text("class Bad:\n    def act(self, view): return 1 / 0\n")
    assert "forfeits: exception: ZeroDivisionError" in play("connect_four --bot bad.py:Bad", "4\n").out


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("", "name a game"),
        ("chess", "unknown game"),
        ("duel --bot nobody", "unknown bot"),
        ("btc --bot a --bot b --bot c", "2 seat(s)"),
        ("master --resume", "needs --log"),
        ("master --log no/folder/g", "cannot write"),
        ("master --server http://127.0.0.1:1", "does not offer"),
        ("eram --seed 1 --profile p", "for the campaign"),
    ],
)
def test_wrong_usage_names_its_cause(play, command, words):
    assert words in play(command).refusal


def test_resuming_keeps_the_people_in_their_seats_and_the_options_for_the_next_game(play, tmp_path):
    play("btc -o players=3 --bot entropy --bot human --bot casual --log g.jsonl --seed 3")
    play("btc --log g.jsonl --resume --bot casual", "new\n\n4\n\n\n")
    play("master -o level=hard --log m.jsonl", "111111\n")
    play("master --log m.jsonl --resume", "new\n\n\n222222\nnew\n\nextreme\n")
    tables, boards = (
        [json.loads(line) for line in (tmp_path / name).read_text().splitlines()] for name in ("g.jsonl", "m.jsonl")
    )
    assert [each["agents"] for each in tables] == [["casual", "human", "casual"], ["human", *["casual"] * 3]]
    assert [each["options"]["pegs"] for each in boards] == [6, 6, 7]


def test_a_log_that_another_program_has_changed_is_not_overwritten(terminal, play, tmp_path):
    child = terminal("master --log g.jsonl")
    child.expect_exact("> ")
    assert "another program is writing" in play("master --log g.jsonl --resume", "1111\n").refusal
    (tmp_path / "g.jsonl").write_text('{"format": 1, "game": "master", "moves": ["guess 1111"]}')
    child.sendline("2222")
    child.expect_exact("another program has changed")
    assert turnloom.verify((tmp_path / "g.jsonl").read_text()).moves == ("guess 1111",)


@pytest.mark.slow
def test_quick_enters_do_not_uncover_the_next_players_tiles(terminal):
    child = terminal("btc --bot human --seed 1")
    answer(child, "ready"), answer(child, "guess 0b 0w 1b 1w 2b")
    child.send("\n" * 4)
    for _ in range(3):
        child.expect_exact("too soon")
        assert "Player 2, your move" not in child.before
    time.sleep(1.5)
    child.sendline("")
    child.expect_exact("Player 2, your move")


@pytest.mark.parametrize("bot", ["best", "random"])
def test_a_resumed_game_goes_on_as_the_unbroken_one(bot, play, tmp_path):
    typed = ["12345\n", "hint\n", *["12345\n"] * 30]
    play(f"duel --seed 3 --bot {bot} --log whole", "".join(typed))
    for stop in (0, 8, 16, 24):
        play(f"duel --seed 3 --bot {bot} --log parts --resume", "".join(typed[stop : stop + 8]))
    assert (tmp_path / "parts").read_text() == (tmp_path / "whole").read_text()
    assert len(turnloom.resume((tmp_path / "parts").read_text()).rounds) > 3
