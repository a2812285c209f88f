"""An observation on its way from the server to a client's bot or screen. Only what the player has seen travels."""

from array import array

from eram_tiles import rules
from eram_tiles.boards.board import FACE_NAMES, FACE_NUMBERS
from eram_tiles.game import Eram
from eram_tiles.levels.recipes import recipe
from eram_tiles.notation import Move, parse
from eram_tiles.observation import Frame, Observation, undoable
from eram_tiles.online.messages import BoardMessage
from eram_tiles.options import Options
from eram_tiles.position import Board, bare
from turnloom import Advice, Outcome, engine, from_data, to_data
from turnloom.protocols import Data


def write_board(view: Observation, advice: Advice | None) -> BoardMessage:
    seen = [*[frame.known for frame in view.frames if frame.known], view.known]
    return BoardMessage(
        observation=to_data(view),
        seen=[[FACE_NAMES[face] for face in known] for known in seen],
        advice=to_data(advice),
    )


def read_advice(board: BoardMessage) -> Advice | None:
    data = board.advice
    return Advice(data["verdict"], data["move"] and parse(data["move"]), data["undos"]) if data else None


def read_board(board: BoardMessage) -> Observation:
    """The very observation that the server holds, rebuilt by lifting tiles from the level's public shape."""
    data, seen = board.observation, map(_numbers, board.seen)
    game = Eram(from_data(data["options"], Options))
    shape, past = recipe(game.options.level).shape, tuple(map(_past, data["history"]))
    links, start = shape.wiring(game.options.blocking)
    down = {tile["number"] for tile in data["tiles"] if tile["down"]}
    down.update(move.tiles[0] for _, move, *_ in past if move.verb == "flip")
    tableau = list(rules.lay_out(start, [tile in down for tile in range(len(shape))]))
    standing: list[tuple[Move, tuple[int, ...]]] = []
    for _, move, (_, tray, _), _ in past:
        if move.verb == "undo":
            tableau = list(rules.undone(standing.pop()[1], tableau, len(shape)))
        elif move.verb not in ("flip", "hint"):
            standing.append((move, tuple(tableau)))
        if move.code:
            rules.play(links, tableau, bytes(len(shape)), *move.code)
        tableau[rules.TRAY] = tray  # which needs the faces, so it is taken from the move's result
    frames = tuple(Frame(array("q", before).tobytes(), None if move.tiles else next(seen)) for move, before in standing)
    outcome = data["outcome"] and from_data(data["outcome"], Outcome)
    ended = {"mover": engine.END, "ending": rules.ENDINGS.index(outcome.reason)} if outcome else {}
    blank = bare(shape, game.options.blocking, game.options.pairs_only)
    words = Board.changed(blank, tableau=tableau, known=next(seen), undoable=undoable(frames), **data["tools"], **ended)
    return Observation(game, 0, words, past, outcome, shape, frames)


def _past(step: Data) -> engine.Entry:
    result = step["result"]
    shown = _numbers([result["face"]] if "face" in result else result.get("faces", []))
    return engine.Entry(
        0, parse(step["move"]), (result["left"], int.from_bytes(_numbers(result["tray"]), "little"), shown)
    )


def _numbers(faces: list[str | None]) -> bytes:
    return bytes([FACE_NUMBERS[face] for face in faces])
