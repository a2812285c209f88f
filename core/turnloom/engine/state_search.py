"""The search of `ismcts` for a hand-written game, which offers only states and observations."""

from collections.abc import Callable, Sequence
from math import log, sqrt
from random import Random

from attrs import define, field

from turnloom.protocols import Action, Observation, State

_LONGEST_PLAYOUT = 2000


@define
class _Node:
    children: dict[Action, "_Node"] = field(factory=dict)
    visits: int = 0
    offers: int = 0
    """How often its move was possible."""
    payoff: float = 0
    """In total, to the player who made its move."""


@define
class StateSearch:
    """Each simulation imagines a deal with `sample`, walks one tree of moves, and plays on by `choose`."""

    observation: Observation
    first_moves: Sequence[Action]
    moves_of: Callable[[Observation], Sequence[Action]]
    choose: Callable[[Observation], Action]
    exploration: float
    rng: Random
    _root: _Node = field(factory=_Node, init=False)

    def grow(self, count: int) -> None:
        for _ in range(count):
            state, path = self._descend(self.observation.sample(self.rng))
            for _ in range(_LONGEST_PLAYOUT):
                if not state.turn:
                    break
                state = state.apply(self.choose(state.observe(state.turn.player)))
            for node, player in path:
                node.visits += 1
                node.payoff += state.outcome.payoffs[player] if state.outcome else 0

    def best(self) -> Action:
        children = self._root.children
        return max(children, key=lambda move: (children[move].visits, children[move].payoff))

    def _descend(self, state: State) -> tuple[State, list[tuple[_Node, int]]]:
        node, path = self._root, list[tuple[_Node, int]]()
        while state.turn and (not path or node.visits):
            player, children = state.turn.player, node.children
            moves = self.moves_of(state.observe(player)) if path else self.first_moves
            for move in moves:
                if move in children:
                    children[move].offers += 1
            if untried := [move for move in moves if move not in children]:
                move = self.rng.choice(untried)
                children[move] = _Node(offers=1)
            else:
                move = max(moves, key=lambda each: self._promise(children[each]))
            node, state = children[move], state.apply(move)
            path.append((node, player))
        return state, path

    def _promise(self, node: _Node) -> float:
        return node.payoff / node.visits + self.exploration * sqrt(log(node.offers) / node.visits)
