import sys
from importlib.metadata import EntryPoint
from pathlib import Path
from string import Template

import pytest

import turnloom
import turnloom_sim
from turnloom.kit.contracts import Breach, check_bot, check_game
from turnloom.registry import Registry, registry

STARTER = (Path(turnloom_sim.__file__).parent / "commands/starters/game/NAME.py.txt").read_text()
GAMES = [
    ("eram", {"level": 20, "undos": 2, "hints": 1, "shuffles": 2}),
    ("eram", {"tray": "pairs", "deal": "seed", "shuffles": 1}),
    ("master", {"level": "extreme", "rows": 4}),
    ("duel", {"max_rounds": 3}),
    *[("btc", {"players": players, "max_turns": 30}) for players in (2, 3, 4)],
    ("tictactoe", {}),
]


@pytest.mark.parametrize(("name", "options"), GAMES, ids=str)
def test_every_game_keeps_the_contracts(name, options):
    check_game(turnloom.load(name, **options), 4)


@pytest.mark.parametrize("name", ["eram", "master", "duel", "btc"])
def test_every_bot_keeps_the_contracts(name):
    for bot in registry().bots(name):
        check_bot(turnloom.load(name), bot + ",iterations=5" * (bot == "ismcts"), 2)


SEEN = "self.history, self.turn, self.outcome)"
FIELD = "    outcome: Outcome | None\n\n    @property\n    def actions"


def leaking(value):
    extra = FIELD.replace("None\n", "None\n    extra: object = __import__('attrs').field(eq=False)\n")
    return [(FIELD, extra), (SEEN, f"{SEEN[:-1]}, {value})")]


@pytest.mark.parametrize(
    ("contract", "edits"),
    [
        (None, []),
        ("determinism", [("self.name, seed)", "self.name, Random().random())")]),
        (
            "immutability",
            [
                (
                    "        return evolve(self, history=",
                    "        object.__setattr__(self, 'history', ())\n        return evolve(self, history=",
                )
            ],
        ),
        ("notation", [("Play(int(found[1]))", "Play(int(found[1][0]))")]),
        ("actions", [("if action not in self.observe(player).actions", "if False")]),
        ("actions", [('IllegalAction("game-over"', 'IllegalAction("done"')]),
        ("records", [("[list(hand) for hand in self.hands]", "[list(hand) for hand in self.hands[::-1]]")]),
        ("sample", [("rng.sample(unseen,", "Random().sample(unseen,")]),
        ("sample", [("self.hand if seat == self.player else theirs", "theirs")]),
        ("no leaks", leaking("self.deal")),
        ("no leaks", leaking("[self.deal.seed]")),
        ("no leaks", leaking("self.deal.hands")),
        ("endings", [("(seat in winners) / len(winners)", "2 * (seat in winners)")]),
    ],
)
def test_a_deliberately_broken_game_is_caught(contract, edits, tmp_path, monkeypatch):
    source = Template(STARTER).substitute(name="broken", Name="Broken")
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    (tmp_path / "broken.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "broken", raising=False)
    installed = Registry([EntryPoint("broken", "broken", "turnloom")])
    for module in ("registry", "features", "agents", "kit.contracts", "kit.offers"):
        monkeypatch.setattr(sys.modules[f"turnloom.{module}"], "registry", lambda: installed)
    monkeypatch.setattr("turnloom.replays._load", lambda name, options, compiled: turnloom.load(name))
    if contract:
        with pytest.raises(Breach, match=f"^{contract}: "):
            check_game(turnloom.load("broken"))
    else:
        check_game(turnloom.load("broken"))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return 4", "legality: illegal-move"),
        ("return 1 / 0", "legality: exception: ZeroDivisionError"),
        ("return __import__('random').choice(observation.actions)", "repeatability"),
    ],
)
def test_a_deliberately_broken_bot_is_caught(body, words, sim, tmp_path):
    (tmp_path / "bad.py").write_text(f"class Bot:\n    def act(self, observation): {body}\n")
    result = sim(f"check tictactoe --bot {tmp_path}/bad.py:Bot --bot random")
    assert result.status == 1
    assert words in result.out
    assert "random in tictactoe keeps" in result.out


@pytest.mark.parametrize(
    ("game", "options", "iterations"),
    [
        ("eram", {"level": 10}, 20),
        ("master", {}, 20),
        ("duel", {}, 4),
        ("btc", {}, 10),
        ("btc", {"players": 3}, 6),
        ("tictactoe", {}, 200),
    ],
    ids=str,
)
def test_ismcts_beats_random(game, options, iterations):
    from turnloom_sim import api

    bot = f"ismcts,iterations={iterations}"
    winner = api.tournament(game, ["random", bot], 16, options=options, seed=1)["bots"][0]
    assert (winner["bot"], winner["faults"]) == (bot, 0)
    assert winner["against"]["random"]["low"] > 0.5
