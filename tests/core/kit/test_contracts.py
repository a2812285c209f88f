import pytest

import turnloom
from turnloom.kit.contracts import check_bot, check_game
from turnloom.registry import registry

GAMES = [
    ("eram", {"level": 20, "undos": 2, "hints": 1, "shuffles": 2}),
    ("eram", {"tray": "pairs", "deal": "seed", "shuffles": 1}),
    ("master", {"level": "extreme", "rows": 4}),
    ("duel", {"max_rounds": 3}),
    *[("btc", {"players": players, "max_turns": 30}) for players in (2, 3, 4)],
    *[(name, {}) for name in ("connect_four", "goofspiel")],
    ("pig", {"goal": 20}),
    ("leduc", {"players": 3}),
    *[(name, {}) for name in ("othello", "hearts")],
]


@pytest.mark.parametrize(("name", "options"), GAMES, ids=str)
@pytest.mark.slow
def test_every_game_keeps_the_contracts(name, options):
    check_game(turnloom.load(name, **options), 4)


@pytest.mark.parametrize("name", ["gomoku", "hanabi -o players=4"])
def test_the_quick_check_compiles_nothing(name, sim, monkeypatch):
    monkeypatch.setattr("turnloom.engine.compiler.compile_loop", None)
    result = sim(f"check {name} --engine python --games 1")
    assert result.status == 0
    assert "endings, front ends." in " ".join(result.out.split())


@pytest.mark.parametrize("name", ["eram", "master", "duel", "btc"])
@pytest.mark.slow
def test_every_bot_keeps_the_contracts(name):
    for bot in registry().bots(name):
        check_bot(turnloom.load(name), bot + ",iterations=5" * (bot == "ismcts"), 2)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return 9", "legality: illegal-move"),
        ("return 1 / 0", "legality: exception: ZeroDivisionError"),
        ("return __import__('random').choice(observation.actions)", "repeatability"),
    ],
)
def test_a_deliberately_broken_bot_is_caught(body, words, sim, tmp_path):
    (tmp_path / "bad.py").write_text(f"class Bot:\n    def act(self, observation): {body}\n")
    result = sim(f"check connect_four --bot {tmp_path}/bad.py:Bot --bot random")
    assert result.status == 1
    assert words in result.out
    assert "random in connect_four keeps" in result.out


@pytest.mark.parametrize(
    ("game", "options", "iterations"),
    [
        ("eram", {"level": 10}, 20),
        ("master", {}, 20),
        ("duel", {}, 4),
        ("btc", {}, 10),
        ("btc", {"players": 3}, 6),
        ("connect_four", {}, 200),
    ],
    ids=str,
)
@pytest.mark.slow
def test_ismcts_beats_random(game, options, iterations):
    from turnloom_sim import api

    bot = f"ismcts,iterations={iterations}"
    winner = api.tournament(game, ["random", bot], 16, options=options, seed=1)["bots"][0]
    assert (winner["bot"], winner["faults"]) == (bot, 0)
    assert winner["against"]["random"]["low"] > 0.5
