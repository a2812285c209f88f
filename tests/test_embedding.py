import json
import subprocess
import sys
import tomllib
from random import Random

import pytest

import turnloom
from break_the_code.bots import plain
from codebreaker_master.bots.plain import any_secret
from paths import ROOT


def test_the_light_install_plays_every_game_and_the_full_one_verifies_its_logs():
    done = subprocess.run([sys.executable, ROOT / "tests/support/light_tour.py", "--pretend"], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    assert [turnloom.verify(line).to_json().encode() for line in done.stdout.splitlines()] == done.stdout.splitlines()


def test_the_light_install_is_the_same_product():
    full, light = (tomllib.loads((ROOT / at / "pyproject.toml").read_text())["project"] for at in (".", "light"))
    assert (light["version"], light["entry-points"]) == (full["version"], full["entry-points"])
    assert set(light["dependencies"]) < set(full["dependencies"])


@pytest.mark.parametrize("players", [2, 3, 4])
def test_plain_deduction_agrees_with_the_compiled_in_break_the_code(players):
    game = turnloom.load("btc", players=players)
    state, bot = game.start(players), turnloom.make_agent(game, "casual", 1)
    while state.turn:
        view = state.observe(state.turn.player)
        (hand, is_certain), odds = plain.likeliest(view), view.knowledge().odds()
        assert (hand in odds, is_certain) == (True, len(odds) == 1)
        state = state.apply(bot.act(view))


def test_plain_deduction_agrees_with_the_compiled_in_master():
    game = turnloom.load("master", level="hard")
    state = game.start(1).apply(game.parse("guess 11.2.3"))
    while state.turn:
        guess = any_secret(game.size, (view := state.observe(0)).rows, Random(1))
        assert guess in set(view.secrets())
        state = state.apply(guess)
    assert state.outcome.winners


def test_after_warming_up_no_move_compiles():
    code = """
import turnloom
from numba.core import event
game = turnloom.load("btc", players=3)
turnloom.warm_up(game)
from turnloom.portable import _compiled
before = _compiled.cache_info().currsize
with event.install_recorder("numba:compile") as compiles:
    hosted = turnloom.HostedGame.start(game, [], seed=77)
    while hosted.turn:
        hosted = hosted.play_bot()
assert (compiles.buffer, _compiled.cache_info().currsize) == ([], before)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("name", ["eram", "master", "duel", "btc", "leduc"])
def test_vectors_tell_the_truth_and_cover_refusals(sim, name):
    vectors, reasons = sim(f"vectors {name} --games 2").lines, set()
    for vector in vectors:
        game = turnloom.load(name, **vector["options"])
        state = game.start(vector["seed"], vector["setup"])
        for position in vector["positions"]:
            assert all(state.apply(game.parse(move)) for move in position["legal"][:5])
            for each in position["refused"]:
                with pytest.raises(turnloom.IllegalAction, match=each["reason"]):
                    state.apply(game.parse(each["move"]))
                reasons.add(each["reason"])
            state = state.apply(game.parse(position["played"]["move"])) if position["played"] else state
        assert position["outcome"] == json.loads(json.dumps(turnloom.to_data(state.outcome)))
    assert reasons > {"game-over"}
