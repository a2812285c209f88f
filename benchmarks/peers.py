"""Prints one peer's rate per CPU second. It runs in an environment that has the `peers` dependency group."""

import json
import random
import sys
import time
from typing import Any


def open_spiel() -> float:
    """Moves replayed with legality checks, in its fastest Python game."""
    import open_spiel.python.games  # noqa: F401
    import pyspiel

    rates = []
    for name in ("python_tic_tac_toe", "python_kuhn_poker", "python_liars_poker", "python_block_dominoes"):
        game, histories = pyspiel.load_game(name), []
        for _ in range(3000):
            state = game.new_initial_state()
            while not state.is_terminal():
                state.apply_action(random.choice(state.legal_actions()))
            histories.append(state.history())
        began = time.process_time()
        for history in histories:
            state = game.new_initial_state()
            for action in history:
                assert action in state.legal_actions()
                state.apply_action(action)
        rates.append(sum(map(len, histories)) / (time.process_time() - began))
    return max(rates)


def textarena() -> float:
    """Random guesses at 4x6, unwrapped."""
    from itertools import product

    from textarena.envs.Mastermind.env import MastermindEnv

    guesses = [f"[{' '.join(row)}]" for row in product("123456", repeat=4)]
    env, steps, began = MastermindEnv(4, 6, 10, duplicate_numbers=True), 0, time.process_time()
    for _ in range(20_000):
        env.reset(num_players=1)
        done = False
        while not done:
            done, _ = env.step(random.choice(guesses))
            steps += 1
    return steps / (time.process_time() - began)


def mastermind_ai() -> float:
    """Games of 6 pegs and 9 colours."""
    from jpype.types import JInt
    from mastermind.jvm import Feedback, MastermindSession

    games, began = 10, time.process_time()
    for _ in range(games):
        session, secret, clue = MastermindSession(9, 6), random.randrange(9**6), 0
        while clue != 60:
            guess = int(session.suggestGuess())
            clue = int(Feedback.getFeedback(guess, secret, 9, 6, JInt[9]))
            session.recordGuess(guess, clue)
    return games / (time.process_time() - began)


def open_spiel_play() -> float:
    """Random moves of its C++ Connect Four, in a Python loop."""
    import pyspiel

    game, steps, began = pyspiel.load_game("connect_four"), 0, time.process_time()
    for _ in range(100_000):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
            steps += 1
    return steps / (time.process_time() - began)


def open_spiel_search(name: str, simulations: int = 10_000) -> float:
    """Simulations of its C++ search at the first move, each with one random playout."""
    import pyspiel

    game, evaluator = pyspiel.load_game(name), pyspiel.RandomRolloutEvaluator(1, random.randrange(2**30))
    if name in ("leduc_poker", "hearts"):
        final = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
        bot = pyspiel.ISMCTSBot(1, evaluator, 1.4, simulations, -1, final, False, False)
    else:
        bot = pyspiel.MCTSBot(game, evaluator, 1.4, simulations, 1000, False, 1, False)
    state, began = game.new_initial_state(), time.process_time()
    if name == "hearts":  # as on our side, a deal in which cards are passed
        state.apply_action(random.randint(1, 3))
    while state.is_chance_node():
        state.apply_action(random.choice(state.legal_actions()))
    for _ in range(5):
        bot.step(state)
    return 5 * simulations / (time.process_time() - began)


def open_spiel_rules() -> int:
    """Count the games on standard input that it plays alike. Chance is told what came up in ours."""
    import pyspiel

    name, games = json.load(sys.stdin)
    game = pyspiel.load_game(name)
    return sum(_plays_alike(game.new_initial_state(), **each) for each in games)


def _plays_alike(state: Any, chances: list[int], turns: list[Any], winners: list[int], scores: Any) -> bool:
    for seat, legal, move in turns:
        while state.is_chance_node():
            state.apply_action(chances.pop(0))
        if state.is_terminal() and "goofspiel" in str(state.get_game()) and len(legal) == 1:
            continue  # it makes the last bids itself
        if state.is_terminal() or (state.current_player(), state.legal_actions()) != (seat, legal):
            return False
        state.apply_action(move)
    ahead = [seat for seat, value in enumerate(state.returns()) if value > 0]
    return state.is_terminal() and (ahead == winners if scores is None else state.returns() == scores)


def open_spiel_hanabi() -> float:
    """Whole random games of its C++ Hanabi for two, in a Python loop."""
    import pyspiel

    game, began = pyspiel.load_game("hanabi"), time.process_time()
    for _ in range(30_000):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
    return 30_000 / (time.process_time() - began)


def pettingzoo() -> float:
    """Random moves of Connect Four, unwrapped."""
    from pettingzoo.classic.connect_four.connect_four import raw_env

    env, steps, began = raw_env(), 0, time.process_time()
    for _ in range(2000):
        env.reset()
        while not env.terminations[env.agent_selection]:
            env.step(random.choice(env.observe(env.agent_selection)["action_mask"].nonzero()[0].tolist()))
            steps += 1
    return steps / (time.process_time() - began)


def pgx() -> float:
    """Random steps of Connect Four in a batch of 1,024, without the time to choose them or to begin again."""
    import jax
    import numpy as np
    from pgx import make

    env, spent = make("connect_four"), 0.0
    first, step = jax.vmap(env.init)(jax.random.split(jax.random.key(0), 1024)), jax.jit(jax.vmap(env.step))
    for game in range(101):
        state = first
        for _ in range(21):
            actions = jax.device_put((state.legal_action_mask * np.random.default_rng().random((1024, 7))).argmax(1))
            actions.block_until_ready()
            began = time.process_time()
            state = jax.block_until_ready(step(state, actions))
            spent += (time.process_time() - began) * (game > 0)
    return 100 * 21 * 1024 / spent


PEERS = {
    "open_spiel": open_spiel,
    "open_spiel-c++": open_spiel_play,
    "mcts-connect_four": lambda: open_spiel_search("connect_four"),
    "mcts-pig": lambda: open_spiel_search("pig"),
    "mcts-leduc": lambda: open_spiel_search("leduc_poker"),
    "mcts-othello": lambda: open_spiel_search("othello", 3000),
    "mcts-gomoku": lambda: open_spiel_search("gomoku", 3000),
    "mcts-hearts": lambda: open_spiel_search("hearts", 3000),
    "open_spiel-hanabi": open_spiel_hanabi,
    "rules": open_spiel_rules,
    "pettingzoo": pettingzoo,
    "pgx": pgx,
    "textarena": textarena,
    "mastermind-ai": mastermind_ai,
}
print(PEERS[sys.argv[1]]())
