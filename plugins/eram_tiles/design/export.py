"""Levels as one JSON document, for a game client."""

from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from eram_tiles.design.sources import Source
from eram_tiles.game import Eram
from eram_tiles.notation import notations
from eram_tiles.options import Options
from turnloom import TurnloomError, from_data


def export_levels(source: Source, levels: Iterable[int], last: int, options: dict[str, Any]) -> Iterator[bytes]:
    """The document in pieces, a level to a line. An invalid level ends it with an error."""

    def game_at(number: int) -> Eram:
        return Eram(from_data({**source.options, **options, "level": number}, Options, key="option")).compiled()

    source.board(game_at(last), 0)  # refuse a level that does not exist before writing any
    played_with = b'"options":%b,' % orjson.dumps(source.options) if source.options else b""
    before = b'{"game":"eram","rules":%d,%b"levels":[\n' % (Eram.rules, played_with)
    for number in levels:
        template, certified, faults, target, needs, *_ = source.level(game_at(number), 0)
        if faults or not certified:
            raise TurnloomError(f"level {number} is invalid: {'; '.join(faults)}")
        board, moves = certified
        level = {
            "level": number,
            "id": source.id_of(number),
            "template": template,
            "target": target,
            "digest": board.digest,
            "needs": needs,
        }
        yield before + orjson.dumps({**level, **board.setup, "certificate": notations(moves)})
        before = b",\n"
    yield b"\n]}\n"
