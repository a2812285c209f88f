"""Finds the lines that make a game's compiled rules several times slower than they need be.

Compiled, making a list costs as much as some hundreds of other steps. So random games are played in plain Python, and
the instructions that the rules run are counted. Counts give the same notices on every machine, as timings would not.
"""

import dis
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType

from turnloom import engine
from turnloom.endings import MAX_MOVES
from turnloom.engine.members import function_of, members_of
from turnloom.engine.running import room_for_moves
from turnloom.portable.advice import Fault, is_authors
from turnloom.portable.reach import codes_in, reach
from turnloom.protocols import Game
from turnloom.rng import derive_seed, stream

_LIST_COST, _MOVE_COST = 200, 100
"""What a new list, and the engine's own work for a move, cost when compiled. The unit is any other instruction."""
_SEVERAL_TIMES = 3
_LEAST_SHARE = 0.1
"""A line is named only if it makes this share of all the lists."""
_GAMES, _MOST_INSTRUCTIONS = 20, 1_000_000
_BUILDING = ("BUILD_LIST", "BUILD_SET", "BUILD_MAP")
_MAKERS = {"LOAD_GLOBAL": ("list", "set", "sorted", "zeros", "copied"), "LOAD_ATTR": ("zeros", "copied")}
_ADVICE = (
    "this makes {each:,.1f} new lists a move, and lists make the compiled rules about {times:.0f} times slower: "
    "count or test the items in a loop or a generator, or keep them in a field"
)


def slow_lines(game: Game) -> list[str]:
    """Return a notice for each line whose lists make the compiled rules several times slower, the worst first."""
    if not isinstance(game, engine.Game):
        return []
    methods = filter(None, map(function_of, members_of(game.position_type).values()))
    codes = {code for each in reach(methods) if is_authors(each) for code in codes_in(each.__code__)}
    counts, moves = _count_instructions(game, codes)
    lists = Counter[tuple[str, int]]()
    for code in codes:
        for step in dis.get_instructions(code):
            lists[code.co_filename, step.line_number or 0] += _lists_made(step) * counts[code, step.offset]
    times = 1 + _LIST_COST * lists.total() / (counts.total() + _MOVE_COST * max(moves, 1))
    return [
        str(Fault(*place, _ADVICE.format(each=count / moves, times=times)))
        for place, count in sorted(lists.items(), key=lambda item: (-item[1], item[0]))
        if times >= _SEVERAL_TIMES and count >= _LEAST_SHARE * lists.total()
    ]


def _lists_made(step: dis.Instruction) -> int:
    if step.argrepr == "INTRINSIC_LIST_TO_TUPLE":  # as in `f(*pair, 1)`, for which only plain Python makes a list
        return -1
    return step.opname in _BUILDING or step.argval in _MAKERS.get(step.opname, ())


def _count_instructions(game: engine.Game, codes: set[CodeType]) -> tuple[Counter[tuple[CodeType, int]], int]:
    """Play at random. Return how often each instruction ran, by its code and offset, and the number of moves."""
    counts, moves, rng = Counter[tuple[CodeType, int]](), 0, stream("slow lines")
    for number in range(_GAMES):
        position = game.position_type(bytearray(game.start(derive_seed("check", number)).words))
        room = [0] * room_for_moves(position)
        with _counting(codes, counts):
            for _ in range(MAX_MOVES):
                if position.mover == engine.END or (move := position.random_move(rng, room)) < 0:
                    break
                position.apply(move)
                moves += 1
                if counts.total() > _MOST_INSTRUCTIONS:
                    return counts, moves
    return counts, moves


@contextmanager
def _counting(codes: set[CodeType], counts: Counter[tuple[CodeType, int]]) -> Iterator[None]:
    def count(code: CodeType, offset: int) -> None:
        counts[code, offset] += 1

    monitoring, event = sys.monitoring, sys.monitoring.events.INSTRUCTION
    tool = next(
        each for each in (4, 3, 5, 2, 1, 0) if not monitoring.get_tool(each)
    )  # 3 and 4 are for no other kind of tool
    monitoring.use_tool_id(tool, "turnloom")
    try:
        monitoring.register_callback(tool, event, count)
        for code in codes:
            monitoring.set_local_events(tool, code, event)
        yield
    finally:
        monitoring.free_tool_id(tool)
