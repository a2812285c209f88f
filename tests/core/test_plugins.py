import json
import subprocess
import sys
from importlib.metadata import EntryPoint

import pytest

import safe_game
import turnloom
from turnloom import UsageError
from turnloom.registry import Registry

HOOK = "import turnloom\n@turnloom.hookimpl\n"
BROKEN = {
    "raises": "raise RuntimeError('boom')",
    "exits": "raise SystemExit(3)",
    "syntax": "def (",
    "bad_hook": HOOK + "def turnloom_games(): raise RuntimeError('boom')",
    "misspelt": HOOK + "def turnloom_game(): return []",
    "wrong_argument": HOOK + "def turnloom_bots(name): return {}",
    "bad_bots": HOOK + "def turnloom_bots(game): return 1 / 0",
    "no_game": HOOK + "def turnloom_games(): return [int]",
    "second_safe": HOOK + "def turnloom_games():\n import safe_game\n return [safe_game.Safe]",
}


def entry(name, module):
    return EntryPoint(name, module, "turnloom")


@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_plugin_is_reported_and_the_others_work(fault, tmp_path, monkeypatch, capfd):
    (tmp_path / f"plugin_{fault}.py").write_text(BROKEN[fault])
    monkeypatch.syspath_prepend(tmp_path)
    registry = Registry([entry("safe", "safe_game"), entry("so", f"plugin_{fault}"), entry("z", "eram_tiles.plugin")])
    assert list(registry.games()) == ["eram", "safe"]
    assert "greedy" in registry.bots("eram")
    assert len(registry.failures) == 1
    assert "a plugin is broken" in capfd.readouterr().err


def test_loading_a_game_imports_no_other_plugin():
    registry = Registry([entry("absent", "no_such_module"), entry("safe", "safe_game")])
    assert registry.game("safe") is safe_game.Safe
    assert registry.failures == {}
    with pytest.raises(UsageError, match="absent failed to load: ModuleNotFoundError"):
        registry.game("absent")


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("erma", {}, "unknown game 'erma' .choose from .*eram"),
        ("eram", {"levl": 1}, "unknown option 'levl' .choose from level, "),
        ("eram", {"level": 0}, "level must be from 1 to 1,000,000,000, not 0"),
        ("eram", {"level": True}, "level must be a whole number"),
        ("eram", {"tray": "big"}, "tray must be singles or pairs"),
    ],
)
def test_a_wrong_name_says_what_would_be_right(name, options, words):
    with pytest.raises(UsageError, match=words):
        turnloom.load(name, **options)


@pytest.mark.slow
def test_an_outsiders_game_runs_through_every_command(with_plugins, tmp_path):
    environment = with_plugins(safe="safe_game", broken="no_such_module")

    def sim(command):
        arguments = [sys.executable, "-m", "turnloom_sim", *command.split()]
        return subprocess.run(arguments, env=environment, cwd=tmp_path, capture_output=True, text=True)

    listing = json.loads(sim("games --json").stdout)
    assert {"eram", "safe"} <= {game["name"] for game in listing["games"]}
    assert [each["plugin"] for each in listing["broken"]] == ["broken"]
    assert "broken failed to load" in sim("games").stdout
    run = json.loads(sim("run safe -o players=4 --games 30 --log a.jsonl --jobs 2 --json").stdout)
    assert (run["moves"], [seat["wins"] for seat in run["seats"]]) == (90, [0, 0, 0, 30])
    assert json.loads(sim("verify a.jsonl --json").stdout) == {
        "games": 30,
        "moves": 90,
        "failed": 0,
        "failures": [],
    }
    assert "seat 2" in sim("replay a.jsonl --line 3").stdout
    assert "no numbered levels" in sim("run safe --levels 1").stderr


def test_playing_imports_nothing_heavy():
    script = """
import sys, turnloom
game = turnloom.load("eram", level=9999, hints=1)
state = game.start()
state = state.apply(turnloom.make_agent(game, "best").act(state.observe(0)))
turnloom.resume(turnloom.record(state).to_json()).apply(turnloom.hint(state).move)
for name in ("master", "duel", "btc"):
    game = turnloom.load(name)
    bot = turnloom.make_agent(game, "random" if name == "btc" else "best")
    turnloom.verify(turnloom.record(turnloom.play(game.start(), [bot] * game.players).state))
print({"numpy", "numba", "typer", "rich", "structlog"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


ADD_ON = (
    HOOK + "def turnloom_bots(game): return {'best': 'a:B', 'random': 'a:B', 'extra': 'a:B'}\n"
    + HOOK + "def turnloom_features(game): return {'contest_level': 7, 'deals': 'a:b'}\n"
)  # fmt: skip


@pytest.mark.parametrize("first", [lambda each: None, Registry.games, lambda each: each.game("eram")])
@pytest.mark.parametrize("name", ["aaa", "zzz"])
def test_an_add_on_adds_and_never_replaces_whatever_was_asked_first(name, first, tmp_path, monkeypatch):
    (tmp_path / "add_on.py").write_text(ADD_ON)
    monkeypatch.syspath_prepend(tmp_path)
    registry = Registry([entry(name, "add_on"), entry("eram", "eram_tiles.plugin")])
    first(registry)
    assert (registry.features("ERAM")["deals"], registry.features("eram")["contest_level"]) == ("a:b", 300)
    assert [bot for bot, path in registry.bots("eram").items() if path == "a:B"] == ["extra"]


def test_a_misspelt_feature_and_a_broken_path_are_reported(with_plugins, tmp_path):
    environment = with_plugins(sloppy="sloppy")
    offers = "{'candidats': 'a:b', 'hint': 'json:absent'} if game == 'master' else None"
    bots = "{'lost': 'absent:Bot'} if game == 'master' else None"
    source = f"{HOOK}def turnloom_features(game): return {offers}\n{HOOK}def turnloom_bots(game): return {bots}\n"
    (tmp_path / "site/sloppy.py").write_text(source)
    for command, status in (("games", 0), ("check master", 1)):
        words = [sys.executable, "-m", "turnloom_sim", *command.split()]
        done = subprocess.run(words, env=environment, capture_output=True, text=True)
        for fault in ("unknown feature 'candidats'", "the hint feature of master failed", "cannot load the bot 'lost'"):
            assert (done.returncode, fault in done.stdout) == (status, True)


def test_one_module_may_stand_under_an_entry_point_for_each_of_its_games():
    for asked in ("solo", "stall"):
        plugins = Registry([EntryPoint(name, "small_games", "turnloom") for name in ("solo", "stall", "small")])
        assert (plugins.game(asked).name, "five" in plugins.games(), plugins.failures) == (asked, True, {})
        assert "random" in plugins.bots(asked)
