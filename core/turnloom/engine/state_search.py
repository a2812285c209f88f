"""The search of `ismcts` for a hand-written game, which offers only states and observations."""

from collections.abc import Callable, Sequence
from math import log, sqrt
from random import Random

from attrs import define, field

from turnloom.endings import level_outcome
from turnloom.engine.imagining import MOST_LISTED
from turnloom.protocols import Action, Observation, State

_LONGEST_PLAYOUT = 2000
_SURE = 30
"""A move that wins at once in so many samples is taken to be a certain win."""


@define
class _Node:
    children: dict[Action, _Node] = field(factory=dict)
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

    def win_in_one(self) -> Action | None:
        """Return a legal move that wins at once in every sample that is tried, or else None."""
        seat, actions = self.observation.player, self.observation.actions
        moves = actions if len(actions) <= MOST_LISTED else self.first_moves
        for _ in range(_SURE):
            state = self.observation.sample(self.rng)
            moves = [move for move in moves if (outcome := state.apply(move).outcome) and seat in outcome.winners]
            if not moves:
                return None
        return moves[0]

    def grow(self, count: int) -> None:
        for _ in range(count):
            state, path = self._descend(self.observation.sample(self.rng))
            for _ in range(_LONGEST_PLAYOUT):
                if not state.turn:
                    break
                state = state.apply(self.choose(state.observe(state.turn.player)))
            for node, player in path:
                node.visits += 1
                node.payoff += (state.outcome or level_outcome(state.game)).payoffs[player]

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
