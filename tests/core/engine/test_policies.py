"""Users' bots on the engine: the same game, plain or compiled, and a clear word when they cannot be."""

import subprocess
import sys
from random import Random

import pytest

import turnloom
from turnloom import engine
from turnloom.errors import NotPortable

BOTS = """
import random
from turnloom import engine
from turnloom.rng import below

@engine.policy(memory=1)
def bold(view, rng, luck=0.5, most=3):
    view.memory[0] += 1
    moves = view.legal_moves()
    if view.hand[view.player][0] > 1 and view.memory[0] <= most and below(rng, 100) < 100 * luck:
        return max(moves, key=lambda move: view.unpack(move)[0] == view.move_kinds.raise_)
    return view.random_move(rng)

@engine.policy
def shaky(view, rng):
    return (1, 2)[view.raises] if view.hand[view.player][0] != 3 else 0

class Tidy:
    positional = True
    def act(self, view): return view.actions[view.hand[view.player][0] % len(view.actions)]

class Plain:
    def act(self, view): return "call"
"""


@pytest.mark.parametrize(
    "command",
    [
        "leduc -o players=3 --bot b.py:bold,luck=0.9 --bot random --bot b.py:bold,most=1",
        "leduc --bot b.py:shaky --bot random",
        "leduc --bot b.py:Tidy --bot random",
        "leduc --bot b.py:Plain --bot random",
        "leduc --bot b.py:bold --bot ismcts,iterations=10",
        "master -o rows=4 --bot knuth",
        "duel -o max_rounds=2 --bot random",
        "btc -o players=3 --bot random",
        "eram --levels 20-21 -o deal=seed --bot random",
    ],
)
@pytest.mark.slow
def test_plain_and_compiled_runs_write_one_log(command, sim, tmp_path):
    (tmp_path / "b.py").write_text(BOTS)
    plain, compiled = (
        sim(f"run {command} --games 30 --seed 1 --jobs 1 --json --engine {each} --log {each}")
        for each in ("python", "compiled")
    )
    assert plain.json == compiled.json
    assert (plain.json["failed"] > 0) == ("shaky" in command)
    assert (tmp_path / "python").read_bytes() == (tmp_path / "compiled").read_bytes()
    assert sim("verify python --engine compiled").status == 0


@pytest.mark.slow
def test_a_tournament_times_compiled_bots_by_the_batch(sim, tmp_path):
    (tmp_path / "b.py").write_text(BOTS)
    bots = sim("tournament leduc --bot b.py:bold --bot random --games 300 --jobs 1 --json").json["bots"]
    assert [(bot["seconds_per_move"] > 0, bot["longest_move"]) for bot in bots] == [(True, None)] * 2


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("return view.rng[0] % 3", "`rng` is hidden from this seat"),
        ("return view.stakes", "there is no field, method or constant `stakes`"),
        ("view.stake = 0; return 1", "a policy cannot change `stake`: keep notes in `view.memory`"),
        ("view.deck.shuffle(); return 1", "`.shuffle` cannot be compiled here"),
        ("return view.deck._words[5]", "`_words` is the engine's own"),
        ("view.staked[0] = 0; return 1", "a view cannot be changed"),
        ("return random.randrange(3)", "`random` would not repeat from a seed"),
        ("moves = (move for move in view.legal_moves()); return max(moves)", "put it in [brackets]"),
        ("view.memory[0] = 1 / 2; return 1", "divide with `//`"),
        ("return sum(each for each in view.rng)", "`rng` is hidden from this seat"),
        ("return view.stake[view.player]", "a private field is the seat's own"),
        (
            "return WORTH.pop(view.hand[view.player][0])",
            "`WORTH` cannot be compiled: make it a number, a tuple, a list or a plain",
        ),
    ],
)
def test_what_cannot_be_compiled_is_named_with_its_line(line, advice, tmp_path):
    (path := tmp_path / "bad.py").write_text(f"import random\nWORTH = {{1: 1}}\ndef bad(view, rng):\n    {line}\n")
    exec(compile(path.read_text(), path, "exec"), scope := {"__name__": "bad"})
    view = turnloom.load("leduc").start(1).observe(0)
    with pytest.raises(NotPortable) as refusal:
        engine.playouts(view, 5, Random(1), engine.policy(scope["bad"]), engine="compiled")
    assert f"{path}, line 4 ({line})" in str(refusal.value)
    assert advice in str(refusal.value)


def test_a_plain_policy_sees_no_secret_either():
    view = turnloom.load("eram").start().observe(0)
    with pytest.raises(AttributeError, match="'faces' is hidden"):
        engine.policy(lambda view, rng: view.faces[0])(seed=1).act(view)
    assert not any(view.position.faces)


def test_playing_imports_neither_numpy_nor_numba():
    script = """
import sys, turnloom
for name in ("eram", "master", "duel", "btc", "leduc"):
    game = turnloom.load(name)
    match = turnloom.play(game.start(1), [turnloom.make_agent(game, "random") for _ in range(game.players)], 30)
    turnloom.verify(turnloom.record(match.state))
assert not {"numpy", "numba"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
