"""Information-set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012), for any position.

A node stands for all the positions that its mover cannot tell apart, and is found by their hash. So chance leads to
different nodes, and no seat's choice depends on a secret of another's.
"""

from math import log, sqrt
from typing import Any

from turnloom.endings import MAX_MOVES
from turnloom.engine.loops import FAILED, Players, imagine, imagined_move, play_out
from turnloom.engine.positions import END, Position
from turnloom.portable import Buffer, portable
from turnloom.rng import DRAWS, below

MAX_DEPTH = 256

# A node is four words of a hash table. Node 0 is the root, and its KEY counts the edges in use.
KEY, VISITS, FIRST_EDGE, EDGE_COUNT, NODE_WORDS = range(5)
# An edge is three floats: its move, its visits, and the mover's total payoff.
MOVE, TRIES, PAYOFF, EDGE_WORDS = range(4)

Tree = tuple[Buffer, Any, Buffer]
"""The nodes, a power of two of them; the edges; and room for one path of MAX_DEPTH edges and seats."""


@portable(allocates=False)
def search(
    position: Position, seen: Any, rng: Buffer, players: Players, moves: Buffer, level: float, tree: Tree, count: int,
    exploration: float,
) -> bool:  # fmt: skip
    """Grow the tree by `count` simulations, and return whether all could be played. An endless one pays `level`."""
    _, edges, path = tree
    seat = position.mover
    for _ in range(count):
        imagine(position, seen, seat, rng)
        depth = _descend(position, tree, exploration, rng, moves)
        if play_out(position, imagined_move, players, moves, moves[:0], MAX_MOVES) == FAILED:
            return False
        for step in range(depth):
            edges[path[2 * step] + PAYOFF] += position.payoff(path[2 * step + 1]) if position.mover == END else level
    return True


@portable(allocates=False)
def find_win(position: Position, seen: Any, _: Buffer, __: Players, moves: Buffer, level: float, found: Buffer) -> bool:
    """Write to `found` the best paid of the moves that win at once and leave nothing to chance, if there is one."""
    seat, highest = position.mover, -1.0
    for index in range(position.list_moves(moves) if position.lists_moves else position.count_moves()):
        position._reload(seen)
        move, draws = moves[index] if position.lists_moves else position.move_at(index), position.rng[DRAWS]
        position.apply(move)
        if (
            position.mover == END
            and position.rng[DRAWS] == draws
            and position.is_winner(seat)
            and position.payoff(seat) > highest
        ):
            found[0], highest = move, position.payoff(seat)
    return True


@portable(allocates=False)
def _descend(position: Position, tree: Tree, exploration: float, rng: Buffer, moves: Buffer) -> int:
    """Play the most promising moves, down to a node that is new. Returns the depth reached."""
    nodes, edges, path = tree
    node = depth = 0
    while True:
        edge = _most_promising(
            edges, nodes[node + FIRST_EDGE], nodes[node + EDGE_COUNT], nodes[node + VISITS], exploration
        )
        if not position.allows(int(edges[edge + MOVE])):  # two views had one hash
            return depth
        # Counted on the way down, so that a position that comes round again chooses afresh.
        nodes[node + VISITS] += 1
        edges[edge + TRIES] += 1
        path[2 * depth], path[2 * depth + 1] = edge, position.mover
        depth += 1
        position.apply(int(edges[edge + MOVE]))
        if position.mover == END or depth == MAX_DEPTH:
            return depth
        node = _find(nodes, position.view_hash())
        if node <= 0:
            return depth
        if not nodes[node + EDGE_COUNT] and not add_edges(tree, node, moves, position.candidates(rng, moves), rng):
            return depth


@portable(allocates=False)
def _most_promising(edges: Any, first: int, count: int, visits: int, exploration: float) -> int:
    """Each edge once, and then by UCB1."""
    if visits < count:
        return first + EDGE_WORDS * visits
    best, highest, bonus = first, -1.0, exploration * sqrt(log(float(visits)))
    for edge in range(first, first + EDGE_WORDS * count, EDGE_WORDS):
        bound = (edges[edge + PAYOFF] + bonus * sqrt(edges[edge + TRIES])) / edges[edge + TRIES]
        if bound > highest:
            best, highest = edge, bound
    return best


@portable(allocates=False)
def _find(nodes: Buffer, key: int) -> int:
    """The node with this key; or 0 if it is new, in which case it is noted if there is room nearby."""
    for probe in range(8):
        node = NODE_WORDS * ((key >> 24) + probe & len(nodes) // NODE_WORDS - 1)
        if node and nodes[node + KEY] == key:
            return node
        if node and not nodes[node + KEY]:
            nodes[node + KEY] = key
            break
    return 0


@portable(allocates=False)
def add_edges(tree: Tree, node: int, moves: Buffer, count: int, rng: Buffer) -> bool:
    """Give the node these moves, in a random order. Returns whether there was room."""
    nodes, edges, _ = tree
    first = nodes[KEY]
    if count <= 0 or first + EDGE_WORDS * count > len(edges):
        return False
    for index in range(count):
        other = index + below(rng, count - index)
        edges[first + EDGE_WORDS * index + MOVE], moves[other] = moves[other], moves[index]
    nodes[node + FIRST_EDGE], nodes[node + EDGE_COUNT], nodes[KEY] = first, count, first + EDGE_WORDS * count
    return True
