"""The shuffle tool: the same faces in new places, always winnable without tools."""

from typing import TYPE_CHECKING

from eram_tiles import rules
from eram_tiles.dealing import peel
from turnloom.portable import Buffer, copied, zeros
from turnloom.rng import below, shuffle, stream

if TYPE_CHECKING:
    from eram_tiles.observation import Observation


def can_shuffle(view: "Observation") -> bool:
    """Whether a public stream finds a way to clear the shape, so that a refusal tells nothing of the seed."""
    return _clearing_order(view, _public_stream()) is not None


def shuffled(view: "Observation", faces: bytes, rng: Buffer) -> bytes:
    """The faces after a shuffle that the rules allow. Tiles that are gone keep theirs."""
    order = _clearing_order(view, rng) or _clearing_order(view, _public_stream())
    assert order
    held = [face for face in view.table[rules.TRAY].to_bytes(rules.SLOTS, "little") if face]
    rest = sorted(faces[tile] for tile in order)
    for face in held:
        rest.remove(face)
    pairs = rest[::2]
    shuffle(rng, held)
    shuffle(rng, pairs)
    dealt = bytearray(faces)
    for tile, face in zip(order, held + [face for face in pairs for _ in range(2)], strict=True):
        dealt[tile] = face
    return bytes(dealt)


def _clearing_order(view: "Observation", rng: Buffer) -> list[int] | None:
    """One tile for each held slot, to empty the tray; then the rest in pairs."""
    links, table = view.wiring.links, copied(view.table)
    twins = []
    for _ in view.tray:
        twins.append(table[rules.FREE - below(rng, table[rules.FREE_COUNT])])
        rules.lift(links, table, twins[-1])
    pairs = zeros(table[rules.LEFT])
    found = peel(links, table, view.shape.heights, 0, not view.options.pairs_only, rng, pairs)
    return [*twins, *pairs] if found else None


def _public_stream() -> Buffer:
    return stream("eram", "shuffle")
