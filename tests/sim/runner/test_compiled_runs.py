"""A compiled run gives plain Python's games, or stops and says why. It hides no failure, and Ctrl-C ends it."""

import signal
import subprocess
import sys

import pytest

import turnloom
from small_games import first
from turnloom import RulesError
from turnloom.errors import NotPortable
from turnloom_sim import api

pytestmark = pytest.mark.usefixtures("small_games")


def test_a_long_run_of_rules_that_slice_a_list_verifies_plainly(sim):
    assert sim("run snap --bot random --games 300 --log log --jobs 1").status == 0
    assert sim("verify log --engine python --json").json["failed"] == 0


def test_rules_that_keep_a_view_of_a_field_are_not_played(sim):
    assert "(old = self.ring[:]): this slice is read after its field has changed" in sim("run rotate --jobs 1").refusal


@pytest.mark.slow
def test_an_overflow_that_only_some_options_reach_is_refused_at_its_line():
    assert api.run("power", ["random"], 300)["failed"] == 0
    with pytest.raises(NotPortable, match=r"small_games.py, line \d+ \(return \(3 .*over 64 bits"):
        api.run("power", ["random"], 300, options={"size": 41})
    assert api.run("power", ["random"], 300, options={"size": 41}, engine="python")["failed"] == 0


@pytest.mark.parametrize("bot", ["random", pytest.param("small_games:highest", marks=pytest.mark.slow)])
def test_a_run_stops_if_its_first_games_go_otherwise_in_plain_python(bot, tmp_path):
    with pytest.raises(RulesError, match=r"goes otherwise compiled than in plain Python.*scores"):
        api.run("unchecked_power", [bot, "random"], 300, options={"size": 41}, log=tmp_path / "log", seed=1)
    assert not (tmp_path / "log").exists()


@pytest.mark.falls_back
def test_games_that_the_compiled_loop_gives_up_are_counted_and_reported(sim, monkeypatch):
    monkeypatch.setattr("turnloom_sim.runner.bulk.play_many", lambda *_, **__: [][0])
    result = sim("run connect_four --bot random --games 4 --engine compiled --jobs 1")
    assert "4 games failed when compiled, and ran in plain Python" in result.out
    assert result.err.count("IndexError") == 1
    assert api.run("connect_four", ["random"], 4, engine="compiled")["fallbacks"] == 4


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    [
        "-m turnloom_sim run hang --games 200000 --jobs 1",
        "-m turnloom_sim run hang --games 200000 --jobs 2",
        "-m turnloom_sim run unchecked_hang --games 200000 --jobs 1",
        "-c __import__('turnloom_sim.api').api.run('hang',['random'],200000)",
    ],
)
def test_ctrl_c_stops_rules_that_never_return(arguments, with_plugins):
    environment = with_plugins(small_games="small_games") | {"PYTHONUNBUFFERED": "1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([sys.executable, *arguments.split()], env=environment, text=True, **pipes) as process:
        try:
            assert any("looping" in line for line in process.stdout)
            process.send_signal(signal.SIGINT)
            assert process.wait(20) in (130, -signal.SIGINT)
        finally:
            process.kill()


def sampling(observation, rng):
    observation.sample(rng)
    return 0


@pytest.mark.parametrize("bot", ["ismcts,engine=python", pytest.param("ismcts", marks=pytest.mark.slow), sampling])
def test_a_bug_in_redeal_is_the_rules_fault_and_shows_their_line(bot):
    with pytest.raises(
        RulesError, match=r"rules failed: IndexError.*small_games.py, line \d+ \(self.held\[seat \+ 2\]"
    ):
        api.run("hands", [bot, "random"], 1)


def test_a_bug_in_a_searchs_policy_is_that_policys_fault():
    @turnloom.engine.policy
    def dividing(view, rng):
        return 1 // view.heights[0] - 1 // view.heights[6]

    game = turnloom.load("connect_four")
    match = turnloom.play(
        game.start(0), [turnloom.make_agent(game, "ismcts", 1, policy=dividing, engine="python"), first]
    )
    assert match.forfeit.cause.startswith("exception: ZeroDivisionError")
    assert "return 1 // view.heights[0]" in match.traceback
