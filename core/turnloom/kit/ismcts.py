"""A bot for any game: information-set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012)."""

from collections.abc import Sequence
from math import log, sqrt
from random import Random

from attrs import define, field

from turnloom.data import whole_number
from turnloom.kit.features import CANDIDATES
from turnloom.protocols import Action, Game, Observation, State

_MOST_ACTIONS = 64
_LONGEST_PLAYOUT = 2000
_EXPLORATION = 0.7


@define
class _Node:
    children: dict[Action, "_Node"] = field(factory=dict)
    visits: int = 0
    offers: int = 0
    """How often its move was possible."""
    payoff: float = 0
    """In total, to the player who made its move."""

    def promise(self) -> float:
        return self.payoff / self.visits + _EXPLORATION * sqrt(log(self.offers) / self.visits)


class Ismcts:
    """Each iteration imagines a deal with `sample`, walks one shared tree, and plays on at random."""

    def __init__(self, game: Game, rng: Random, iterations: int = 200) -> None:
        self._rng, self._iterations = rng, whole_number(iterations, "iterations", range(1, 10**6 + 1))
        self._candidates = CANDIDATES.find(game.name)

    def act(self, observation: Observation) -> Action:
        root, moves = _Node(), self._moves(observation)
        if len(moves) == 1:
            return moves[0]
        for _ in range(self._iterations):
            self._iterate(root, observation.sample(self._rng), moves)
        return max(root.children, key=lambda move: (root.children[move].visits, root.children[move].payoff))

    def _iterate(self, node: _Node, state: State, moves: Sequence[Action]) -> None:
        path: list[tuple[_Node, int]] = []
        while state.turn and (not path or node.visits):
            player, children = state.turn.player, node.children
            moves = self._moves(state.observe(player)) if path else moves
            for move in moves:
                if move in children:
                    children[move].offers += 1
            if untried := [move for move in moves if move not in children]:
                move = self._rng.choice(untried)
                children[move] = _Node(offers=1)
            else:
                move = max(moves, key=lambda each: children[each].promise())
            node, state = children[move], state.apply(move)
            path.append((node, player))
        for _ in range(_LONGEST_PLAYOUT):
            if not state.turn:
                break
            view = state.observe(state.turn.player)
            state = state.apply(self._rng.choice(self._moves(view) if self._candidates else view.actions))
        for node, player in path:
            node.visits += 1
            node.payoff += state.outcome.payoffs[player] if state.outcome else 0

    def _moves(self, view: Observation) -> Sequence[Action]:
        moves: Sequence[Action] = self._candidates(view, self._rng) if self._candidates else view.actions
        if len(moves) <= _MOST_ACTIONS:
            return moves
        return [moves[index] for index in self._rng.sample(range(len(moves)), _MOST_ACTIONS)]
