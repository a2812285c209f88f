"""Lone players, teams and endless games get true results, in every way of playing."""

import gzip
import json
import pickle
from random import Random

import numpy as np
import pytest
from attrs import evolve

import turnloom
from paths import DATA
from small_games import Hands, first
from turnloom import HostedGame, RulesError, engine
from turnloom.endings import MAX_MOVES
from turnloom_sim import api
from turnloom_sim.rl import Env, VectorEnv

pytestmark = pytest.mark.usefixtures("small_games")


def after(name, *moves):
    state = turnloom.load(name).start(0)
    for move in moves:
        state = state.apply(state.game.parse(move))
    return state


def test_a_lone_player_is_paid_a_score_from_0_to_1():
    assert [(each.payoffs, each.winners) for each in (after("solo", "a").outcome, after("solo", "d").outcome)] == [
        ((0,), ()),
        ((1,), (0,)),
    ]
    (seat,) = api.run("solo", ["random"], 1000, seed=1)["seats"]
    assert seat["wins"] == 1000 * seat["payoff"] == pytest.approx(250, abs=45)


@pytest.mark.parametrize("command", ["run points --games 1 --bot small_games:first", "play points", "run overscored"])
def test_scores_that_give_no_payoff_are_refused(command, sim):
    assert "score_range" in sim(command, *["--jobs=1"] * ("overscored" in command)).refusal


def test_no_interface_gives_a_payoff_outside_0_to_1(sim):
    with pytest.raises(RulesError, match="write `score_range = LOWEST, HIGHEST` in Points"):
        _ = after("points", "c").outcome
    assert "score_range" in sim("check points").out
    with pytest.raises(RulesError, match="score_range"):
        Env("points")


@pytest.mark.parametrize(
    ("game", "moves", "payoffs", "winners"),
    [
        ("allies", "left left", (1, 1), (0, 1)),
        ("allies", "left right", (0, 0), ()),
        ("partners", "0 1 2 0", (1, 0, 1, 0), (0, 2)),
        ("partners", "0 1 2 1", (0.5, 0.5, 0.5, 0.5), ()),
    ],
)
def test_partners_share_their_result(game, moves, payoffs, winners):
    outcome = after(game, *moves.split()).outcome
    assert (outcome.payoffs, outcome.winners) == (payoffs, winners)


@pytest.mark.parametrize(("game", "payoffs"), [("allies", (0, 0)), ("partners", (1, 0, 1, 0))])
def test_partners_share_a_forfeit(game, payoffs):
    hosted = HostedGame.start(turnloom.load(game), ["human"] * len(payoffs)).forfeited(1, "resigned")
    assert hosted.outcome.payoffs == turnloom.resume(hosted.save()).outcome.payoffs == payoffs


def test_a_search_helps_its_partner():
    for side in ("left", "right"):
        view = after("allies", side).observe(1)
        assert {move.text: payoff for move, payoff in engine.playouts(view, 4, Random(1), engine="python").items()}[
            side
        ] == 1
    view = after("partners").observe(0)
    assert str(turnloom.make_agent(view.game, "ismcts,engine=python", 1).act(view)) == "2"


def test_a_co_operative_tournament_ranks_bots_among_their_own_copies():
    result = api.tournament("allies", ["random", "ismcts,iterations=4,engine=python"], 60, seed=1)
    scores = [(each["bot"][:6], each["score"]["value"]) for each in result["bots"]]
    assert (scores, result["games"], result["openings"]) == (
        [("ismcts", 1), ("random", pytest.approx(0.5, abs=0.2))],
        120,
        0,
    )
    assert result["bots"][0]["elo"]["low"] > 0
    assert api.compare("allies", "ismcts,iterations=4,engine=python", "random", 140, seed=1)["verdict"] == "better"


def test_a_tournament_seats_a_bot_with_its_own_copy_as_partner(tmp_path):
    searcher = "ismcts,iterations=30,engine=python"
    result = api.tournament(
        "partners", [searcher, "random"], 10, seed=1, log=tmp_path / "log", html=tmp_path / "a.html"
    )
    tables = {turnloom.verify(line.text).agents for line in turnloom.read_log(tmp_path / "log")}
    assert tables == {(searcher, "random") * 2, ("random", searcher) * 2}
    assert result["bots"][0]["bot"] == searcher
    assert sum(each["score"]["value"] for each in result["bots"]) == pytest.approx(1)


@pytest.mark.parametrize("command", ["check together", "tournament together", "compare together random best"])
def test_seats_that_always_score_alike_must_be_declared_a_team(command, sim):
    result = sim(command)
    assert result.status
    assert "write `teams = 1` in SameSide" in result.out + result.err


def test_rivals_who_always_draw_are_no_team():
    result = api.tournament("pig", ["random", "ismcts,iterations=1,engine=python"], 2, options={"moves_left": 2})
    assert result["bots"][0]["score"]["value"] == 0.5


def test_a_field_named_teams_is_the_authors_own():
    rules = type("Own", (Hands,), {"teams": engine.public(2)})
    game = type("Game", (type(turnloom.load("hands")),), {"position_type": rules})(turnloom.load("hands").options)
    state = game.start(0).apply(0).apply(0)
    assert (state.position.get("teams"), state.outcome.payoffs, turnloom.record(state).format) == (
        (0, 0),
        (0.5, 0.5),
        1,
    )


def test_a_game_that_will_not_end_ends_level_and_verifies():
    game = turnloom.load("stall")
    match = turnloom.play(game.start(0), [first, first])
    assert (match.forfeit, len(match.moves), match.outcome) == (
        None,
        MAX_MOVES,
        turnloom.Outcome((), (0.5, 0.5), (0.5, 0.5), "endless"),
    )
    record = turnloom.record(match.state)
    resumed = turnloom.resume(record.to_json())
    assert (record.format, resumed.turn, resumed.observe(0).outcome) == (3, None, match.outcome)
    hosted = HostedGame(match.state, ("human", "human"))
    assert (hosted.turn, hosted.outcome) == (None, match.outcome)
    with pytest.raises(turnloom.RecordError, match="not over"):
        turnloom.verify(evolve(record, moves=record.moves[2:], digest=None))


@pytest.mark.slow
@pytest.mark.parametrize("bot", ["small_games:first --isolate", "small_games:lowest --engine compiled --openings 0"])
def test_a_run_reports_its_endless_games(bot, sim):
    result = sim(f"run stall --games 1 --jobs 1 --log log --bot {bot}")
    assert (result.status, "1 game had no end after 10,000 moves, and ended level" in result.out) == (0, True)
    assert sim("verify log").status == 0


def test_a_search_prefers_an_endless_game_to_a_loss():
    view = turnloom.load("stall").start(0).observe(0)
    waiting = engine.policy(lambda view, rng: 0)
    assert list(engine.playouts(view, 2, Random(1), waiting, engine="python").values()) == [0.5, 0]


@pytest.mark.slow
def test_compiled_play_ends_an_endless_game_level_too():
    envs = VectorEnv("stall", 1, opponents="small_games:lowest", seat=0)
    envs.reset(seed=1)
    steps = [envs.step(np.zeros(1, np.int64))[1:3] for _ in range(MAX_MOVES // 2)]
    assert [(reward[0], ended[0]) for reward, ended in steps[-2:]] == [(0, False), (0.5, True)]
    assert envs.batch.reason(0) == "endless"


def lines_of(name):
    return gzip.decompress((DATA / name).read_bytes()).decode().splitlines()


@pytest.mark.parametrize("compiled", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.parametrize("version", [2, 3])
def test_logs_of_each_format_keep_their_verdicts(version, compiled):
    for line in lines_of(f"small-games-format-{version}.jsonl.gz"):
        claimed = turnloom.verify(line, compiled=compiled).outcome
        state = turnloom.resume(line)
        assert claimed.agrees_with(state.outcome)
        assert pickle.loads(pickle.dumps(state.observe(0))).outcome == state.outcome
        assert turnloom.verify(turnloom.record(state)).outcome == claimed


def test_an_old_verdict_is_untrue_in_format_3_and_is_not_resumed(sim, tmp_path):
    lines = [line for line in lines_of("small-games-format-2.jsonl.gz") if '"solo"' in line]
    assert json.loads(lines[0])["outcome"] == {"winners": [0], "scores": [0], "payoffs": [1], "reason": "finished"}
    assert turnloom.replay(json.loads(lines[0]) | {"format": 3}).error.reason == "wrong-outcome"
    (tmp_path / "log").write_text("\n".join(lines) + "\n")
    assert "judged this game otherwise" in sim("run solo --bot random --games 9 --log log --resume --jobs 1").refusal
