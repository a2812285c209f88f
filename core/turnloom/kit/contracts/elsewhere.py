"""Playing the same games in another process, where `hash`, `id` and whatever a module remembers are different."""

import os
import pickle
import subprocess
import sys
from collections.abc import Sequence

from turnloom.data import checksum, to_data
from turnloom.kit.contracts.breaches import contract, require
from turnloom.protocols import Game

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import answer; answer()"
_WATCHED_MOVES = 60
_WATCHED_ACTIONS = 50

Played = tuple[int, list[str]]
"""A seed, and the moves."""


def check_elsewhere(game: Game, games: Sequence[Played]) -> None:
    if type(game).__module__ == "__main__":  # no other process could import it
        return
    environment = os.environ | {"PYTHONHASHSEED": "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"}
    with contract("determinism", games[0][0]):
        request, command = pickle.dumps((game, games[::-1])), [sys.executable, "-c", _START, *sys.path]
        reply = subprocess.run(command, input=request, capture_output=True, env=environment, check=False)
        require(
            not reply.returncode,
            f"another process cannot play it: {(reply.stderr.decode(errors='replace').splitlines() or [''])[-1]}",
        )
    for (seed, moves), there in zip(games[::-1], reply.stdout.split()[-len(games) :], strict=True):
        with contract("determinism", seed):
            causes = "hash(), a set's order, the clock, or what an earlier game left behind"
            require(
                there.decode() == _course(game, seed, moves),
                f"another process plays one seed otherwise: look for {causes}",
            )


def answer() -> None:
    game, games = pickle.load(sys.stdin.buffer)
    print("\n", *[_course(game, *played) for played in games])


def _course(game: Game, seed: int, moves: list[str]) -> str:
    state, offered = game.start(seed), list[list[str]]()
    for text in moves:
        actions = state.observe(state.turn.player).actions if state.turn else ()
        if (action := game.parse(text)) not in actions:
            break
        if len(offered) < _WATCHED_MOVES:
            offered.append([str(actions[index]) for index in range(min(len(actions), _WATCHED_ACTIONS))])
        state = state.apply(action)
    return checksum(to_data([state.deal.digest, offered, state.history, state.outcome]))
