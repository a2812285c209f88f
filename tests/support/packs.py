"""Writing packs, and playing them."""

import json

from eram_tiles.notation import parse

HILL = [[x, y, 0] for y in (0, 2, 4) for x in (0, 2, 4, 6)] + [[x, y, 1] for y in (1, 3) for x in (1, 3, 5)]


def write_pack(folder, *levels, top="", name="pack.toml"):
    """Each level is its id, or a dict of its keys. Unless it says otherwise, it is the hill."""
    (folder / "hill.json").write_text(json.dumps(HILL))
    tables = [{"id": level} if isinstance(level, str) else level for level in levels]
    tables = [
        table if {"template", "setup", "count"} & table.keys() else {"layout": "hill.json", "target": 0.9} | table
        for table in tables
    ]
    lines = [
        "\n[[levels]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items()) for table in tables
    ]
    (folder / name).write_text(top + "".join(lines))
    return folder / name


def clear(profile, level=None, first=()):
    """Returns the reward."""
    profile.open(level)
    moves = profile.lock.levels[profile.playing - 1].certificate.split(",")
    return [profile.play(parse(move)) for move in (*first, *moves)][-1].reward
