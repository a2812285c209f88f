from random import Random

import pytest

import turnloom
from installing import BY_HAND, install
from turnloom import UsageError, engine
from turnloom.engine.ismcts import Ismcts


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


def five(*moves):
    state = turnloom.load("five").start(0)
    for move in moves:
        state = state.apply(state.game.parse(move))
    return state.observe(state.turn.player)


@pytest.mark.parametrize(
    "bot", ["best,engine=python", "ismcts,iterations=1,engine=python", pytest.param("best", marks=pytest.mark.slow)]
)
def test_a_win_in_one_is_always_taken(bot, small_games):
    view = five("a1", "h8", "b1", "h10", "c1", "j12", "d1", "m3")
    assert {str(turnloom.make_agent(view.game, bot, seed).act(view)) for seed in range(20)} == {"e1"}


def test_every_one_of_hundreds_of_moves_is_tried():
    """A secret keeps the search from looking for a win in one, so it must come upon the one move that pays."""

    class Needle(engine.Position):
        picked, secret = engine.public(), engine.hidden()

        def is_legal(self, move):
            return True

        def apply(self, move):
            self.picked = move
            self.finish()

        def score(self, seat):
            return int(self.picked == 271)

    game = lone_game(Needle, map(str, range(300)))
    assert {Ismcts(game, Random(seed), engine="python").act(game.start(0).observe(0)) for seed in range(20)} == {271}


def lone_game(rules, moves):
    return turnloom.load(
        type("Game", (engine.Game,), {"name": "lone", "players": 1, "position_type": rules, "moves": tuple(moves)})
    )


def test_a_win_that_needs_luck_is_not_taken_for_certain():
    class Flutter(engine.Position):
        score_range = 0, 10
        points = engine.public()

        def is_legal(self, move):
            return True

        def apply(self, move):
            self.points = 9 if move else 10 * (self.random(4) == 0)
            self.finish()

        def score(self, seat):
            return self.points

    game = lone_game(Flutter, ("risk", "keep"))
    assert str(Ismcts(game, Random(1), engine="python").act(game.start(0).observe(0))) == "keep"
