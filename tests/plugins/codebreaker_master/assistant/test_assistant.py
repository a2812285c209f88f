import os
import subprocess
import sys

import pytest

import turnloom

ASSIST = [sys.executable, "-m", "turnloom_sim", "assist"]


@pytest.mark.parametrize(
    "entry",
    [
        "1122 1 0",
        "1 1 2 2 1 0",
        "RED red YE,ye: 1b 0w",
        "1122=1/0",
        " guess 1122 1 black, 0 white ",
        "1122 10",
        *("1122 1-0", "1122 - 1-0", "1122 (1, 0)", "1122 -> 1:0", "1122 +1 -0", "1122 1A0B", "1122 1B0C", "1122 b"),
        *("1122 1 bull, 0 cows", "1122 0 white and 1 black", "1122 1 black", "1122 bulls: 1 cows: 0", "1122 ●"),
    ],
)
def test_entries_as_people_type_them(entry, sim):
    advice = sim("assist master -o repeats=4 --json", entry).json
    assert (advice["remaining"], advice["entries"]) == (256, ["1122  RE RE YE YE  1 black, 0 white"])


def test_following_the_advice_finds_the_secret(sim):

    game = turnloom.load("master", level="hard")
    state, entries = game.start(1), ["new"]
    while not state.outcome:
        row = sim("assist master -o level=hard --json", *entries).json["next"]
        state = state.apply(game.parse(f"guess {row}"))
        entries.append("{} {black} {white}".format(row, **state.history[-1].result))
    assert f"Solved: the secret is {state.deal.secret}" in sim("assist master -o level=hard", *entries).out


def test_a_contradiction_names_the_entries_that_could_be_wrong(sim):
    entries = ["1234 4 0", "5555 0 0", "1... 0 1"]
    result = sim("assist master --json", *entries)
    assert (result.status, result.json["suspects"]) == (1, [1, 3])
    assert result.json["would_fit"]["3"] == [{"black": 1, "white": 0}]
    assert "Entry 3 could be the mistake" in sim("assist master", *entries).out
    assert "No single entry" in sim("assist master", "1234 3 1", "1235 3 1").out


def test_entries_can_be_taken_back(sim):
    kept = sim("assist duel --json", "12345 1 1").json
    assert sim("assist duel --json", "11111 0 0", "12345 1 1", "22222 1 0", "undo", "undo 1").json == kept


def test_the_duels_advice_follows_the_track(sim):
    assert sim("assist duel --json", "hole 18", "12345 1 1").json["remaining"] > 0
    assert "hole from 0 to 29" in sim("assist duel", "hole 30").refusal


@pytest.mark.parametrize(
    ("game", "entry", "words"),
    [
        ("master", "1234", "two numbers"),
        ("master", "12345 1 0", "needs 4 pegs"),
        ("master", "1234 3 2", "at most 4 pegs"),
        ("master", "12x4 1 0", "not one of the 6 colours"),
        ("master", "1237 1 0", "not one of the 6 colours"),
        ("master", "undo", "no such entry"),
        ("master", "1" * 999, "the limit is"),
        ("duel", "1234. 1 0", "does not fit"),
        ("eram", "x", "does not offer an assistant"),
    ],
)
def test_bad_entries(game, entry, words, sim):
    assert words in sim(f"assist {game}", entry).refusal


def test_entries_from_a_file():
    saved = b"\xef\xbb\xbf1122 1 0\r\n\r\n3344 0 2\r\n"
    assert b"secrets remain" in subprocess.run([*ASSIST, "master"], input=saved, capture_output=True).stdout


@pytest.mark.skipif(os.name != "posix", reason="it needs a pseudo-terminal")
def test_a_mistake_at_the_prompt_costs_nothing():
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"1243 2 2\nnonsense\n1111 1 0\nundo\nquit\n")
    shown = subprocess.run([*ASSIST, "master"], stdin=terminal, capture_output=True, text=True, timeout=60).stdout
    for each in (keyboard, terminal):
        os.close(each)
    assert "Enter each row" in shown
    assert "Not entered" in shown
    assert shown.count("6 secrets remain") == 3


def test_a_hole_begins_the_duels_next_round(sim):
    later = sim("assist duel --json", "12345 5 0", "hole 12", "11234 1 1").json
    assert later["remaining"] == sim("assist duel --json", "11234 1 1").json["remaining"] > 0


def test_help_and_quit_work_without_a_prompt(sim):
    assert "Cards: where-0" in sim("assist btc help").out
    assert len(sim("assist master --json", "1123 1 0", "quit", "1123 2 0").json["entries"]) == 1


def test_the_most_entries_allowed(sim):
    entries = [f"sum-all {number % 30} {number // 30} 20" for number in range(199)]
    assert sim("assist btc -o players=4 --json", "hand 0b 3w 5g 8b", *entries).json["impossible"] == 2


@pytest.mark.parametrize("clue", ["1-2", "1A2B", "2B1A", "w2 b1", "1b2c", "2 cows 1 bull", "BWW", "xoo"])
def test_black_and_white_are_told_apart(clue, sim):
    assert sim("assist master --json", f"1234 {clue}").json == sim("assist master --json", "1234 1 2").json


def test_bulls_and_cows_has_0_as_its_tenth_colour(sim):
    command = "assist master -o colours=10"
    assert sim(f"{command} --json", "0123 1A2B").json["secrets"] == sim(f"{command} --json", "A123 1 2").json["secrets"]
    assert "the secret is 0123" in sim(command, "0123 4A0B").out


def test_the_colours_of_the_users_own_set(sim):
    said = sim("assist master", "white black red green 2-2", "white black green red 4-0").out
    assert "the secret is white black green red" in said
    advice = sim("assist master", "colours cat dog eel fox gnu hen", "cat dog eel fox 0 2").out
    assert {"gnu", "hen"} <= set(advice.partition("Best next row:")[0].split())
    assert "not one of the 6" in sim("assist master", "1234 0 0", "56 white 1 0 0").refusal
