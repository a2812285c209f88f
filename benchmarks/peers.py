"""Prints the moves per CPU second at which OpenSpiel's fastest Python game replays with legality checks."""

import random
import time

import open_spiel.python.games  # noqa: F401
import pyspiel

GAMES = ("python_tic_tac_toe", "python_kuhn_poker", "python_liars_poker", "python_block_dominoes")


def rate(name: str) -> float:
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
    return sum(map(len, histories)) / (time.process_time() - began)


print(max(map(rate, GAMES)))
