import asyncio
import importlib
import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

import turnloom
from turnloom import Noted
from turnloom_sim import api
from turnloom_sim.bots.checksums import checksums, is_unchanged

BOTS = """
import asyncio, os, turnloom

def crash(observation, rng):
    return {}[rng.random()] if rng.random() < 0.9 else 1 / 0

def noting(observation):
    return turnloom.Noted(observation.actions[0], 0.25, f"<b>turn {observation.turn.number}")

def stopping(observation):
    secret = 41
    breakpoint()
    return observation.actions[0]

def first(observation):
    return observation.actions[0]

def last(observation):
    return observation.actions[-1]

def learning(observation, refusal=None):
    return {None: "hmm", "unreadable": "guess 9999", "illegal": "guess 1234"}[refusal and refusal.kind]

def flaky(observation, player, rng):
    if os.path.exists("down") and observation.turn.number == 0 and rng.random() < 0.2:
        raise turnloom.Outage("the model is down")
    return observation.actions[0]

class Polite:
    def __init__(self, move_time):
        self.limit = move_time

    async def act(self, observation):
        await asyncio.sleep(0)
        return observation.actions[0]

    def game_over(self, observation):
        print("heard", self.limit, observation.outcome.reason)
"""
PROGRAM = """
import json, sys
for line in sys.stdin:
    told = json.loads(line)
    print(json.dumps(told), file=open("heard", "a"))
    move = {"move": told.get("candidates", [0])[0], "evaluation": 1, "remark": "sure"}
    print(json.dumps(move if told["type"] == "act" else {"ready": True, "wants": ["end", "text"]}), flush=True)
"""


@pytest.fixture(autouse=True)
def bots(tmp_path):
    (tmp_path / "bots.py").write_text(BOTS)


@pytest.mark.parametrize("way", ["--jobs 2", "--isolate --jobs 1"])
def test_each_kind_of_fault_shows_its_first_traceback(sim, way):
    result = sim(f"run master --bot bots.py:crash --games 60 --seed 1 --json {way}").json
    traces = [each["traceback"] for each in result["forfeits"] if each["traceback"]]
    assert sorted(each.splitlines()[-1].partition(":")[0] for each in traces) == ["KeyError", "ZeroDivisionError"]
    assert all(each.splitlines()[1].endswith('bots.py", line 5, in crash') for each in traces)


@pytest.mark.parametrize("command", ["run master --only 3", "check master"])
def test_one_game_and_a_check_show_the_traceback(sim, command):
    assert 'bots.py", line 5' in sim(f"{command} --bot bots.py:crash").out


def test_a_breakpoint_works_in_any_seat_under_only(sim, tmp_path):
    words = "run connect_four --bot bots.py:first --bot bots.py:stopping --only 0"
    command = [sys.executable, "-m", "turnloom_sim", *words.split()]
    done = subprocess.run(command, input="p secret + 1\n" + "c\n" * 30, capture_output=True, text=True, cwd=tmp_path)
    assert (done.returncode, "42" in done.stderr) == (0, True)
    assert "with --only" in sim("run master --bot bots.py:stopping --games 1").out


def test_notes_are_logged_shown_and_repeatable(sim, tmp_path):
    for name, way in (("a", "--jobs 2"), ("b", "--isolate --jobs 1")):
        sim(f"run master --bot bots.py:noting --games 3 --seed 1 --log {name} {way}")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert sim("replay a --json").lines[0]["meta"]["notes"][1] == {"move": 2, "evaluation": 0.25, "remark": "<b>turn 1"}
    assert "# Evaluation 0.25. <b>turn 9" in sim("replay a").out
    answers = sim("ask a --line 2 --move 4 --bot bots.py:noting --bot bots.py:crash --bot knuth --json").json["answers"]
    assert [(each["remark"], bool(each["traceback"])) for each in answers] == [("<b>turn 3", 0), ("", 1), ("", 0)]
    assert "so not at move 11" in sim("ask a --move 11 --bot random").refusal
    sim("run master --bot random --games 1 --think-times --log c")
    assert len(sim("replay c --json").lines[0]["meta"]["think_seconds"]) == len(
        sim("replay c --json").lines[0]["steps"]
    )


def test_notes_too_long_for_a_record_are_shortened():
    game = turnloom.load("eram", hints=3000)
    match = turnloom.play(game.start(), [lambda view: Noted("hint", 1, "x" * 5000)], 3000)
    assert len(turnloom.verify(turnloom.record(match.state, meta=match.meta).to_json()).meta["notes"]) == 3000


def test_resume_refuses_a_bot_whose_file_has_changed(sim, tmp_path):
    sim("run master --bot bots.py:first --games 2 --log a")
    assert sim("run master --bot bots.py:first --games 3 --log a --resume").status == 0
    (tmp_path / "bots.py").write_text(BOTS + "# better")
    assert "bots.py:first has changed" in sim("run master --bot bots.py:first --games 4 --log a --resume").refusal


@pytest.mark.slow
def test_functions_classes_factories_and_objects_are_bots():
    class Pick:
        def __init__(self, place=0):
            self.place = place

        def act(self, observation):
            return observation.actions[self.place]

    async def waiting(observation):
        await asyncio.sleep(0)
        return observation.actions[0]

    bots = [Pick, Pick(0), partial(Pick, place=0), lambda view: view.actions[0], lambda rng: Pick(), lambda: waiting]
    alike = api.run("pig", [waiting], 5, seed=1)["moves"]
    assert [api.run("pig", [bot], 5, seed=1)["moves"] for bot in bots[:1]] == [alike]
    ranked = api.tournament("master", bots, 3, against="random", seed=1, jobs=2)
    assert (
        ranked["failed"],
        len({each["score"]["value"] for each in ranked["bots"] if "random" not in each["bot"]}),
    ) == (0, 1)
    with pytest.raises(turnloom.UsageError, match="neither a function nor a class"):
        api.run("master", [3])


def test_a_bot_is_told_its_time_and_the_ending(sim):
    assert "heard 5.0 out-of-rows" in sim("run master --bot bots.py:Polite --games 1 --move-time 5").err
    assert "heard None out-of-rows" in sim("run master --bot bots.py:Polite --games 1").err


def test_a_program_gets_candidates_words_and_the_end(sim, tmp_path):
    (tmp_path / "bot.py").write_text(PROGRAM)
    sim("run master --games 1 --jobs 1 --log a -o level=hard --bot", f"cmd:{sys.executable} bot.py")
    start, first, *_, end = map(json.loads, (tmp_path / "heard").read_text().splitlines())
    assert (start["type"], first["type"], end["type"], end["outcome"]["reason"]) == ("start", "act", "end", "solved")
    assert ("." in "".join(first["candidates"]), "20 rows are left" in first["text"]) == (False, True)
    assert sim("replay a --json").lines[0]["meta"]["notes"][0]["remark"] == "sure"


def test_an_executors_threads_all_play_at_once():
    together = threading.Barrier(16)

    def waiting(observation):
        together.wait(30)
        return observation.actions[0]

    with ThreadPoolExecutor(16) as executor:
        assert api.run("master", [waiting], 16, options={"rows": 1}, executor=executor)["failed"] == 0


@pytest.mark.parametrize("way", ["--jobs 1", "--isolate"])
@pytest.mark.slow
def test_retries_say_what_was_wrong_and_are_counted(sim, way):
    command = f"run master -o rows=3 --bot bots.py:learning --games 2 --seed 1 --json {way} --retries"
    assert sim(command, 1).json["forfeits"][0]["cause"].endswith("unknown-colour")
    result = sim(command, 2).json
    assert (result["failed"], result["seats"][0]["retries"]) == (0, 2 * result["moves"])


def test_an_outage_stops_the_run_for_resume(sim, tmp_path):
    command = "run master --bot bots.py:flaky --games 40 --seed 2 --jobs 1 --log"
    sim(command, "whole")
    (tmp_path / "down").touch()
    stopped = sim(command, "parts")
    assert (stopped.status, "the model is down" in stopped.err, "--resume" in stopped.err) == (1, True, True)
    (tmp_path / "down").unlink()
    assert sim(command, "parts", "--resume").status == 0
    assert (tmp_path / "parts").read_bytes() == (tmp_path / "whole").read_bytes()


@pytest.mark.slow
def test_fixed_bots_get_random_openings_where_deals_are_alike(sim):
    done = sim("tournament connect_four --bot bots.py:first --bot bots.py:last --games 20 --seed 1 --log a")
    games = [[step["move"] for step in each["steps"]] for each in sim("replay a --json").lines]
    assert "4 random moves" in done.out
    assert [game[:4] for game in games[::2]] == [game[:4] for game in games[1::2]]
    assert len(set(map(tuple, games))) > 30
    for game in ("pig", "leduc", "goofspiel", "duel", "eram"):
        assert api.compare(game, "random", lambda view: view.actions[0], 1)["openings"] == 0


def test_openings_are_the_same_on_either_engine(sim, tmp_path):
    for engine in ("python", "compiled"):
        sim(
            f"run connect_four --bot random --openings 20 --games 40 --seed 1 --jobs 1 --engine {engine} --log {engine}"
        )
    assert (tmp_path / "python").read_bytes() == (tmp_path / "compiled").read_bytes()


@pytest.mark.slow
def test_a_gauntlet_and_mixed_tables(sim):
    bots = "--bot casual --bot random --bot entropy --games 4 --jobs 1 --seed 1 --json"
    gauntlet = {each["bot"]: each for each in sim(f"tournament btc {bots} --against casual").json["bots"]}
    assert (list(gauntlet["random"]["against"]), gauntlet["casual"]["elo"]["value"]) == (["casual"], 0)
    mixed = sim(f"tournament btc -o players=3 {bots}").json
    assert (mixed["games"], sum(each["mixed"]["value"] for each in mixed["bots"])) == (4 * (18 + 6), pytest.approx(1))


@pytest.mark.slow
def test_a_log_from_before_openings_and_mixed_tables_resumes(sim, tmp_path):
    sim("tournament connect_four --bot random --bot ismcts,iterations=2 --games 2 --openings 0 --log a")
    assert (
        sim("tournament connect_four --bot random --bot ismcts,iterations=2 --games 3 --log a --resume --json").json[
            "openings"
        ]
        == 0
    )
    command = "tournament btc -o players=3 --bot casual --bot random --bot entropy --jobs 1 --log b --json --games"
    sim(command, 2)
    paired = [line for line in (tmp_path / "b").read_text().splitlines() if len(set(json.loads(line)["agents"])) < 3]
    (tmp_path / "b").write_text("\n".join([*paired, ""]))
    assert sim(command, 3, "--resume").json["games"] == 3 * 18


def test_long_names_stay_readable(sim, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    names = [f"player,lookahead=1,overlook=0.1,skill=0.{digit}" for digit in (1, 9)]
    out = sim(f"tournament eram --games 3 --jobs 1 --bot {names[0]} --bot {names[1]}").out
    assert all(f"~k=0.1,skill=0.{name[-1]} is {name}" in out for name in names)
    assert "…" not in out


@pytest.mark.parametrize(
    ("bot", "imports"),
    [
        ("my_bots/mine.py:play", "import helper"),
        ("my_bots/mine.py:play", "def later():\n    from lib import relay"),
        ("my_bots.mine:play", "from .lib.relay import *"),
        ("cmd:python my_bots/mine.py", "import importlib; importlib.import_module('helper')"),
        ("ismcts,policy=my_bots/mine.py:play", "import helper"),
    ],
)
def test_a_bots_checksum_covers_the_users_code_that_it_imports(bot, imports, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my_bots/lib").mkdir(parents=True)
    files = {
        "mine": f"import json, numpy, turnloom\n{imports}",
        "helper": "",
        "unused": "",
        "lib/relay": "from . import deep",
        "lib/deep": "import helper",
    }
    found = []
    for edited in (None, "unused", "helper"):
        for name, text in files.items():
            (tmp_path / f"my_bots/{name}.py").write_text(text + "\nEDITED = 1" * (name == edited))
        importlib.invalidate_caches()
        found.append(checksums("pig", [bot], {})[bot])
    assert found[0] == found[1] != found[2]
    assert is_unchanged(turnloom.checksum((tmp_path / "my_bots/mine.py").read_bytes()), found[0])  # as 0.2.0 logged it


def test_a_run_is_not_resumed_after_an_edit_to_its_bots_helper(sim, tmp_path):
    (tmp_path / "mine.py").write_text("import taste\ndef play(view): return view.actions[taste.PLACE]")
    (tmp_path / "taste.py").write_text("PLACE = 0")
    command = "run master --bot mine.py:play --jobs 1 --log log --resume --games"
    assert (sim(command, 1).status, sim(command, 2).status) == (0, 0)
    (tmp_path / "taste.py").write_text("PLACE = 1")
    assert "has changed since, or what it imports" in sim(command, 3).refusal
