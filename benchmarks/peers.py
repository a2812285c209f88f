"""Prints one peer's rate per CPU second. It runs in an environment that has the `peers` dependency group."""

import random
import sys
import time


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


def open_spiel_play(name: str, games: int) -> float:
    """Random moves."""
    import open_spiel.python.games  # noqa: F401
    import pyspiel

    game, steps, began = pyspiel.load_game(name), 0, time.process_time()
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
            steps += 1
    return steps / (time.process_time() - began)


def pettingzoo() -> float:
    """Random moves of tic-tac-toe, unwrapped."""
    from pettingzoo.classic.tictactoe.tictactoe import raw_env

    env, steps, began = raw_env(), 0, time.process_time()
    for _ in range(10_000):
        env.reset()
        while not env.terminations[env.agent_selection]:
            env.step(random.choice(env.observe(env.agent_selection)["action_mask"].nonzero()[0].tolist()))
            steps += 1
    return steps / (time.process_time() - began)


def pgx() -> float:
    """Steps of tic-tac-toe in a batch of 1,024, without the time to choose them."""
    import jax
    from pgx import make

    env, spent = make("tic_tac_toe"), 0.0
    first, step = jax.vmap(env.init)(jax.random.split(jax.random.key(0), 1024)), jax.jit(jax.vmap(env.step))
    for game in range(301):
        state = first
        for _ in range(6):
            actions = state.legal_action_mask.argmax(1).block_until_ready()
            began = time.process_time()
            state = jax.block_until_ready(step(state, actions))
            spent += (time.process_time() - began) * (game > 0)
    return 300 * 6 * 1024 / spent


PEERS = {
    "open_spiel": open_spiel,
    "open_spiel-python": lambda: open_spiel_play("python_tic_tac_toe", 10_000),
    "open_spiel-c++": lambda: open_spiel_play("tic_tac_toe", 100_000),
    "pettingzoo": pettingzoo,
    "pgx": pgx,
    "textarena": textarena,
    "mastermind-ai": mastermind_ai,
}
print(PEERS[sys.argv[1]]())
