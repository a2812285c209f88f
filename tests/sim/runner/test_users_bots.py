"""A user's bot never meets a deal twice, and nothing that it does ends a run."""

import json
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import turnloom
from turnloom.agents import read_bot_name
from turnloom_sim import api
from turnloom_sim.runner import passes

# A seat's first view of a deal shows its six cards, in an order that no other deal shares.
REMEMBERS = """
import json, sys
SEEN = set()
def meet(cards):
    assert tuple(cards) not in SEEN, "the same deal again"
    SEEN.add(tuple(cards))
class Bot:
    def __init__(self, name=None): self.new = True
    def act(self, view):
        if self.new: meet(view.drawn[:6])
        self.new = False
        return view.actions[0]
if __name__ == "__main__":
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start": new = True
        elif new: meet([len(message["observation"]["history"]), *message["observation"]["cards"]]); new = False
        print(json.dumps({"ready": True, "move": message.get("actions", [""])[0]}), flush=True)
"""
PROGRAM = f"cmd:{shlex.quote(sys.executable)} mine.py"


@pytest.mark.parametrize(
    "command",
    [
        ["compare btc mine.py:Bot random --jobs 1"],
        ["compare btc mine.py:Bot,name=a mine.py:Bot,name=b --jobs 2"],
        ["tournament btc --bot mine.py:Bot --bot random --isolate --jobs 1"],
        ["tournament btc -o players=3 --bot mine.py:Bot --bot random --jobs 1"],
        ["run btc --bot mine.py:Bot --jobs 1"],
        ["tournament btc --bot random --bot ismcts,iterations=1 --jobs 1 --bot", PROGRAM],
    ],
    ids=lambda command: command[0],
)
@pytest.mark.slow
def test_no_process_meets_a_deal_twice(command, sim):
    Path("mine.py").write_text(REMEMBERS)
    assert sim(*command, "--games", 6, "--seed", 1, "--json").json["forfeits"] == []


@pytest.mark.slow
def test_new_workers_for_each_pass_give_the_same_log(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(REMEMBERS)

    def logged(name, **more):
        result = api.tournament("btc", [f"{tmp_path}/mine.py:Bot", "random"], 5, seed=1, log=tmp_path / name, **more)
        return result["failed"], (tmp_path / name).read_text()

    kept = logged("kept")
    with ThreadPoolExecutor(2) as threads:
        assert logged("threads", executor=threads) == kept
    monkeypatch.setattr(passes, "MOST_KEPT_LINEUPS", 1)
    assert logged("new") == (0, kept[1])


def test_a_scripts_own_class_plays_with_no_main_guard(tmp_path):
    script = REMEMBERS.partition("if __name__")[0] + "from turnloom_sim import api\n"
    script += "print(api.compare('btc', '__main__:Bot', 'random', 4)['failed'])"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path) == b"0\n"


@pytest.mark.parametrize("name", ["ERAM", " Eram"])
def test_the_deal_stays_secret_however_the_game_is_typed(name, sim):
    from turnloom_sim.rl import Env

    sim("tournament --bot greedy --bot random --games 1 --jobs 1 --log a", name)
    assert json.loads(Path("a").read_text().splitlines()[0])["options"]["deal"] == Env(name).game.options.deal == "seed"


UNRULY = """
import ctypes, os, subprocess, sys
from turnloom.errors import BotFault
class Mute(Exception):
    def __str__(self): raise self
def throw(error): raise error
class Bot:
    def __init__(self, rng, deed): self.deed = deed if rng.random() < 0.5 else "0"
    def act(self, view): return eval(self.deed) or view.actions[-1]
"""


@pytest.mark.parametrize(
    ("deed", "cause"),
    [
        ("os._exit(0)", "crash: "),
        ("ctypes.string_at(0)", "crash: "),
        ("throw(KeyboardInterrupt)", "exception: KeyboardInterrupt"),
        ("throw(Mute)", "exception: Mute"),
        ("throw(BotFault(chr(0xD800)*10**7))", "???"),
        ("Mute()", "exception: Mute"),
        ("[[view]]", "illegal-move: "),
        ("sys.stdout.close()", None),
        ("os.chdir('/')", None),
        ("os.system('echo noise')", None),
    ],
)
@pytest.mark.slow
def test_nothing_that_a_bot_does_ends_the_run_or_spoils_its_json(deed, cause, sim):
    Path("unruly.py").write_text(UNRULY)
    result = sim("run master --games 4 --seed 2 --jobs 1 --log a --json --bot", f"unruly.py:Bot,deed={deed}").json
    assert result["games"] == sim("verify a --json").json["games"] == 4
    assert 0 < result["failed"] < 4 if cause else not result["failed"]
    assert all(fault["cause"].startswith(cause) for fault in result["forfeits"])


@pytest.mark.parametrize("command", ["run master --only 1 --seed 1 --json", "check master --games 1"])
def test_a_childs_output_stays_out_of_the_results_in_this_process_too(command, sim):
    Path("noisy.py").write_text("import os\nclass Bot:\n def act(self, view): os.system('echo noise'); return '1111'")
    result = sim(command, "--bot", f"{Path.cwd()}/noisy.py:Bot")
    assert ("noise" in result.out, "noise" in result.err) == (False, True)


@pytest.mark.parametrize("isolate", ["", "--isolate"])
def test_a_missing_library_is_no_forfeit(isolate, sim):
    Path("needy.py").write_text("class Bot:\n    def act(self, view): import no_such_library")
    assert "needs no_such_library" in sim(f"run master --bot needy.py:Bot {isolate}").refusal


def test_a_failure_of_a_built_in_bot_is_no_forfeit(monkeypatch):
    monkeypatch.setattr("codebreaker_master.bots.strategies.Searching.choose", lambda *_: 1 / 0)
    with pytest.raises(turnloom.TurnloomError, match="the built-in bot Knuth failed: ZeroDivisionError"):
        api.tournament("master", ["knuth", "random"], 1)


@pytest.mark.parametrize("isolate", ["", "--isolate"])
def test_notation_commas_and_lists(isolate, sim):
    Path("a,b=c").mkdir()
    Path("a,b=c/x, y.py").write_text(
        "class Bot:\n    def __init__(self, sizes, row): assert sizes.pop() == 64 and len(sizes) == 1; self.row = row\n"
        "    def act(self, view): return f'GUESS {self.row}'"
    )
    bot = "a,b=c/x, y.py:Bot,sizes=[64,64],row=red,red,blue,blue"
    assert sim(f"run master --games 2 --json --log a {isolate} --bot", bot).json["failed"] == 0
    assert json.loads(Path("a").read_text().splitlines()[0])["moves"][0] == "guess 1133"


RANDOM = "    def act(self, view): return view.actions[0]\n"


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bots_exit_handlers_run(jobs, sim, tmp_path):
    (tmp_path / "learn.py").write_text(
        f"import atexit\natexit.register(lambda: print('all', end='', file=open('saved', 'w')))\nclass B:\n{RANDOM}"
    )
    assert sim(f"run master --bot learn.py:B --games 5 --jobs {jobs}").status == 0
    assert (tmp_path / "saved").read_text() == "all"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (
            "    def __getattr__(self, k): return {}[k]\n    def act(self, view): 1 / 0",
            "exception: ZeroDivisionError",
        ),
        ("    def act(self, view): os._exit(3) if os.fork() else time.sleep(60)", "crash"),
        ("    def act(self, view): raise turnloom.errors.InternalError('misused')", "exception: InternalError"),
        ("    def act(self, view): sys.stdout = None; os.chdir('/'); return view.actions[0]", None),
    ],
)
@pytest.mark.slow
def test_a_bots_odd_ways_cost_at_most_its_own_games(body, cause, sim, tmp_path):
    (tmp_path / "odd.py").write_text(f"import os, sys, time, turnloom\nclass B:\n{body}\n")
    forfeits = sim("run connect_four --bot odd.py:B --games 2 --jobs 1 --json").json["forfeits"]
    assert [each["cause"].startswith(cause) for each in forfeits] == ([True] * 2 if cause else [])


def test_a_file_bot_imports_its_neighbour_under_a_local_executor(tmp_path):
    (tmp_path / "beside_the_bot.py").touch()
    (tmp_path / "near.py").write_text(f"import beside_the_bot\nclass B:\n{RANDOM}")
    with ThreadPoolExecutor(1) as executor:
        assert api.run("master", [f"{tmp_path}/near.py:B"], 2, executor=executor)["failed"] == 0


TYPED = """
from typing import TYPE_CHECKING
if TYPE_CHECKING:
    from random import Random
    from turnloom import Observation
def function(view: Observation, rng: Random): return rng.choice(view.actions)
class Class:
    def __init__(self, rng: Random): self.rng = rng
    def act(self, view: Observation, refusal=None): return self.rng.choice(view.actions) if refusal else "hmm"
"""


@pytest.mark.parametrize("bot", ["function", "Class"])
def test_a_bots_annotations_may_name_what_only_a_type_checker_imports(bot, sim, tmp_path):
    (tmp_path / "typed.py").write_text(TYPED)
    result = sim(f"run master --bot typed.py:{bot} --games 2 --jobs 1 --retries 1 --json").json
    assert (result["games"], result["failed"]) == (2, 0)


def test_a_scripts_bot_that_cannot_be_pickled_plays_in_its_own_process(tmp_path):
    script = "import sqlite3; from turnloom_sim import api; db = sqlite3.connect(':memory:')\n"
    script += "class Outer:\n  class B:\n    def act(self, view): return db and view.actions[0]\n"
    script += "assert api.run('master', ['__main__:Outer.B'], 2)['games'] == 2"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("text", "name", "options"),
    [
        ("wrap:B,base=b.py:R", "wrap:B", {"base": "b.py:R"}),
        ("ismcts,policy=b.py:R", "ismcts", {"policy": "b.py:R"}),
        ("wrap:B,a=1,learning-rate=2", "wrap:B", {"a": 1, "learning-rate": 2}),
        ('x.py:B,a=1,b=5"', "x.py:B", {"a": 1, "b": '5"'}),
        ('x.py:B,a="1,b=2",c=[1,2]', "x.py:B", {"a": '"1,b=2"', "c": [1, 2]}),
    ],
)
def test_a_bots_options_are_read_whatever_they_hold(text, name, options):
    assert read_bot_name(text) == (name, options)


def test_no_output_replaces_a_file_in_a_list_of_options(sim, tmp_path):
    (tmp_path / "w.json").write_text("weights")
    assert "w.json" in sim("run master --log w.json --force --bot", 'b.py:B,weights=["w.json"]').refusal
