from collections import Counter
from itertools import pairwise
from random import Random
from statistics import fmean

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

import turnloom
from boards import stacks, start
from eram_tiles import rules, solve
from eram_tiles.design.playouts import Playouts, tiles_left
from eram_tiles.levels.recipes import recipe
from eram_tiles.notation import unpacked
from eram_tiles.options import Options
from eram_tiles.position import Board
from eram_tiles.tools import tool_board
from turnloom import engine
from turnloom.rng import stream

LATE = range(451, 501)
STUCK = stacks("AD", "BD", "CEE", "A", "B", "C"), "take 7", "take 8", "take 9"


def board(level):
    return recipe(level).certified(compiled=True).board


def win_rate(bot, levels=LATE, games=30, change=lambda board: board):
    return fmean(tiles_left(change(board(n)), games, stream(n), Options(), bot).count(0) / games for n in levels)


def verbs(state, bot):
    return Counter(turnloom.make_agent(state.game, bot, seed).act(state.view).verb for seed in range(40))


@pytest.mark.parametrize("tools", [(0, 0, 0), (1, 1, 1)])
def test_more_skill_wins_more(tools):
    players = [Playouts(board(level), Options(), stream(level), True) for level in LATE]
    wins = [sum(each.tiles_left(skill, 20, tools).count(0) for each in players) for skill in (0, 0.1, 0.3, 0.6, 1)]
    assert all(less <= more for less, more in pairwise(wins))
    assert wins[0] < wins[-1] / 2


def test_the_presets_are_far_apart_and_the_expert_is_near_best():
    novice, casual, expert, best = map(win_rate, ("novice", "casual", "expert", "best"))
    assert (casual - novice > 0.15, expert - casual > 0.15, abs(best - expert) < 0.05) == (True, True, True)


@pytest.mark.parametrize("trait", ["lookahead=0", "care=0", "overlook=0.7", "overlook_twin=0.9"])
def test_each_trait_is_an_option(trait):
    assert win_rate(f"expert,{trait}", games=10) < win_rate("expert", games=10) - 0.04


def test_face_down_tiles_make_a_level_harder():
    all_down = win_rate("casual", change=lambda board: evolve(board, down=bytes([1] * len(board.down))))
    assert all_down < win_rate("casual") - 0.1


def test_best_sometimes_wins_the_levels_that_trap_it():
    assert all(win_rate("best", [level], 400) > 0.02 for level in (414, 465, 504, 548, 583, 600))


def test_tools_are_for_the_last_slot():
    assert verbs(start(*STUCK, shuffles=1), "casual") == {"shuffle": 40}
    assert verbs(start(*STUCK[:-1], shuffles=1, undos=1, hints=1), "casual").keys() <= {"take", "match"}
    assert set(verbs(start(*STUCK, shuffles=1, undos=1, hints=1), "novice")) >= {"hint", "undo", "shuffle"}
    assert verbs(start(*STUCK, shuffles=1, undos=1, hints=1), "best") == {"take": 40}


@settings(max_examples=15)
@given(st.integers(300, 600), st.sampled_from(["singles", "pairs"]), st.floats(0, 0.4))
def test_a_player_with_tools_never_forfeits(level, tray, skill):
    game = turnloom.load("eram", level=level, tray=tray, undos=2, hints=2, shuffles=2)
    assert not turnloom.play(game.start(level), [turnloom.make_agent(game, "player", level, skill=skill)]).forfeit


@settings(max_examples=25)
@given(st.integers(1, 120), st.randoms(use_true_random=False))
def test_the_tool_board_follows_the_game(level, rng):
    state = turnloom.load("eram", level=level, undos=9, hints=1, shuffles=1).start(1)
    position = tool_board(state.deal.board, state.game.options, False)
    tools = [rules.pack(tool, 0, 0) for tool in (rules.UNDO, rules.HINT)]
    while state.turn and state.turn.number < 40:
        assert [position.allows(tool) for tool in tools] == [unpacked(tool) in state.view.actions for tool in tools]
        number = rng.choice(
            [move.number for move in state.view.actions if move.code] + [*filter(position.allows, tools)] * 4
        )
        state = state.apply(unpacked(number))
        position.apply(number)
        for name in ("known", "undos", "hints", "undoable", "ending"):
            assert position.get(name) == state.position.get(name)
        assert sorted(position.tableau) == sorted(state.view.tableau)
    if state.turn:
        position.apply(rules.pack(rules.SHUFFLE, 0, 0))
        assert sorted(position.faces) == sorted(state.faces)
        words = Board.changed(state.words, faces=position.faces)
        assert solve(evolve(state, words=words, dealt=(bytes(position.faces.tolist()),))).verdict == "win"


def test_a_search_may_play_out_by_a_player_while_tools_are_in_hand():
    from eram_tiles.bots.player import novice

    view = start(*STUCK, shuffles=1).view
    assert len(engine.playouts(view, 8, Random(1), novice, engine="python")) == len(view.actions)


def test_a_skill_out_of_range_is_refused(sim):
    assert "skill must be from 0 to 1, not 3" in sim("run eram --bot player,skill=3").refusal
