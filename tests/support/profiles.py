"""Playing on an ERAM profile."""

from drills import certificate
from eram_tiles.notation import parse


def clear(profile, level=None, first=()):
    """Clear a level from its start. Returns the reward."""
    level = profile.open(level).game.options.level
    return [profile.play(parse(move)) for move in (*first, *certificate(level))][-1].reward


def losing_move(view):
    """Fill the tray with faces that differ."""
    tiles = [tile for tile in view.tiles if tile.free]
    tile = min(tiles, key=lambda tile: (tile.face in view.tray, tile.down))
    return parse(f"{'flip' if tile.down else 'take'} {tile.number}")


def lose(profile):
    state = profile.open()
    while state.turn:
        state = profile.play(losing_move(state.view)).state
    return state
