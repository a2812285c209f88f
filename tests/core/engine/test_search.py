from random import Random

import pytest

import turnloom
from installing import BY_HAND, install
from turnloom import UsageError, engine


def connect_four(moves):
    state = turnloom.load("connect_four").start(0)
    for move in moves:
        state = state.apply(int(move))
    return state.observe(state.turn.player)


@engine.policy
def leftmost(view, rng):
    return view.move_at(0)


@pytest.mark.parametrize(("moves", "best"), [("303030", {3}), ("30303", {3}), ("2636", {1, 4})])
def test_ismcts_wins_blocks_and_sets_a_trap(moves, best):
    view = connect_four(moves)
    assert {turnloom.make_agent(view.game, "ismcts", seed, iterations=5000).act(view) for seed in range(5)} <= best


def test_playouts_give_each_moves_payoff_whatever_the_engine():
    view = connect_four("303030")
    plain, compiled = (engine.playouts(view, 70, Random(1), engine=each) for each in ("python", "compiled"))
    assert plain == compiled
    assert (list(plain), plain[3], min(plain.values()) < 1) == (list(view.actions), 1, True)


def test_a_policy_plays_the_games_out():
    """After any other move, the second player completes the leftmost column."""
    view = connect_four("303030")
    assert engine.playouts(view, 7, Random(1), leftmost, moves=view.actions[1:4]) == {1: 0, 2: 0, 3: 1}
    assert turnloom.make_agent(view.game, "ismcts", 1, policy=leftmost, exploration=0.2).act(view) == 3


def test_a_time_budget_ends_a_search_that_has_no_other_limit(monkeypatch):
    clock = iter(range(1000))
    monkeypatch.setattr("turnloom.engine.ismcts.time", type("Clock", (), {"perf_counter": lambda: next(clock)}))
    view = connect_four("")
    assert turnloom.make_agent(view.game, "ismcts,seconds=10").act(view) in view.actions
    assert 3 < next(clock) <= 11


@pytest.mark.parametrize("bot", ["iterations=0", "seconds=soon", "exploration=-1", "policy=ismcts", "engine=fast"])
def test_a_wrong_option_is_named(bot):
    with pytest.raises(UsageError, match=bot.partition("=")[0]):
        turnloom.make_agent(turnloom.load("pig"), f"ismcts,{bot}")


def test_a_hand_written_game_is_searched_too(tmp_path, monkeypatch):
    """Taking the 4 makes a draw certain. Kept back, the 5 loses to one of the three cards that are unseen."""
    game = install(BY_HAND, [], tmp_path, monkeypatch)
    state = turnloom.load(game.name, cards=2).start(setup={"hands": [[4, 3], [5, 1]]})
    view = state.apply(game.parse("play 4")).observe(1)
    payoffs = engine.playouts(view, 400, Random(1))
    assert payoffs == {game.parse("play 5"): 0.5, game.parse("play 1"): pytest.approx(1 / 3, abs=0.06)}
    assert str(turnloom.make_agent(view.game, "best", 1, 1, iterations=400).act(view)) == "play 5"
