"""Long logs and long runs, on the compiled rules."""

from array import array
from collections.abc import Sequence

from eram_tiles import rules
from eram_tiles.bots.best import Best
from eram_tiles.bots.greedy import Greedy
from eram_tiles.bots.playouts import playouts
from eram_tiles.game import Eram
from eram_tiles.notation import notations, parse
from eram_tiles.observation import OUTCOMES
from eram_tiles.state import Deal
from turnloom import Agent, NotationError, Record, SetupError
from turnloom.kit.features import Played
from turnloom.portable import runner
from turnloom.protocols import Data
from turnloom.replays import Ending


class _Packed(dict[str, int]):
    """DealtBoard moves by their exact notation. Anything else is a KeyError."""

    def __missing__(self, text: str) -> int:
        move = parse(text)
        if not move.code or str(move) != text or max(move.tiles) >= rules.MAX_TILES:
            raise KeyError(text)
        self[text] = rules.pack(*move.code)
        return self[text]


_packed = _Packed().__getitem__


def quick_replay(game: Eram, record: Record) -> Ending | None:
    options = game.options
    try:
        moves = array("q", list(map(_packed, record.moves)))
        board = game.board(record.seed, record.setup)
    except (KeyError, NotationError, SetupError):
        return None
    links, start = board.shape.wiring(options.blocking)
    played, end = runner(rules.run_moves, True)(links, start, board.faces, board.down, options.pairs_only, moves)
    return Ending(board.digest, OUTCOMES[end]) if played == len(moves) else None


def quick_play(game: Eram, seed: int, setup: Data | None, agents: Sequence[Agent]) -> Played | None:
    (bot,) = agents
    if type(bot) is not Greedy and type(bot) is not Best:
        return None
    board = game.board(seed, setup)
    _, moves, end = playouts(board, 1, bot.stream, game.options, best=type(bot) is Best)
    outcome = OUTCOMES[end]
    assert outcome
    return Played(Deal(seed, setup is not None, board), notations(moves), outcome)
