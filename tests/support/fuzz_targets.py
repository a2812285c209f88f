"""The parsers that we wrote, each as a function of any bytes. Only one of our own errors may leave a parser."""

import io
import tempfile
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import turnloom
from eram_tiles.design.players.attempts import _attempt
from eram_tiles.design.players.population import read_population
from eram_tiles.design.sources import open_source
from turnloom import HostedGame, TurnloomError
from turnloom.agents import agent_factory
from turnloom.kit.features import ASSIST
from turnloom.logs import Line
from turnloom_sim.bots.isolation import ProgramProcess
from turnloom_sim.commands.options import read_options
from turnloom_sim.features import Sources
from turnloom_sim.runner.levels import read_levels

NAMES = ("eram", "master", "duel", "btc")
STATES = [turnloom.load(name).start(1) for name in NAMES]
ASSISTANTS = [ASSIST.require(state.game.name)(state.game) for state in STATES[1:]]
FOLDER = tempfile.TemporaryDirectory()


def notation(data):
    text = data.decode(errors="surrogateescape")
    for state in STATES:
        with suppress(TurnloomError):
            action = state.game.parse(text)
            assert state.game.parse(str(action)) == action
            state.apply(action)
    for assistant in ASSISTANTS:
        with suppress(TurnloomError):
            str(assistant.read(text))


def records(data):
    result = turnloom.replay(data)
    turnloom.to_data(result)
    if not result.error:
        assert turnloom.resume(turnloom.record(result.state).to_json()) == result.state


def layouts(data):
    layouts = [(f"a.{suffix}", "layout") for suffix in ("json", "layout", "map", "lay", "mah")]
    for name, kind in (*layouts, ("a.lock", "pack"), ("b.json", "setup")):
        path = Path(FOLDER.name, name)
        path.write_bytes(data)
        with suppress(TurnloomError):
            open_source(Sources(**{kind: str(path) if kind == "layout" else path}))
    with suppress(TurnloomError):
        open_source(Sources(pack=path))


def populations(data):
    (path := Path(FOLDER.name, "population.toml")).write_bytes(data)
    with suppress(TurnloomError):
        path.write_text("".join(read_population(path).lines()))
        assert read_population(path)


def meta(data):
    """All that reads a record's `meta`."""
    line = b'{"format":2,"game":"eram","moves":["flip 13"],"meta":%b}' % data
    _attempt(False, 0, ("log", Line(1, line.decode(errors="surrogateescape"), True)))
    with suppress(TurnloomError):
        hosted = HostedGame.restore(line)
        hosted.seconds_left(), HostedGame.restore(hosted.timed().play(0, 1, "take 13").save())


def options(data):
    text = data.decode(errors="surrogateescape")
    with suppress(TurnloomError):
        levels = read_levels(text)
        assert read_levels(str(levels)) == levels
    for name in NAMES:
        with suppress(TurnloomError):
            turnloom.load(name, **read_options(text.split("\n"))).start(1).observe(0)
        with suppress(TurnloomError):
            agent_factory(name, f"best,{text}")


def bot_replies(data):
    process = ProgramProcess.__new__(ProgramProcess)
    process._child = SimpleNamespace(ask=lambda *_: io.BytesIO(data).readline(), kill=lambda: None)
    with suppress(TurnloomError):
        notation(process._ask({}, 60, "move", str)["move"].encode())


SEEDS = {
    notation: [
        *(b"match 3 7", b"flip 2", b"guess 1.33", b"guess red, YE bl or", b"code 12345", b"ask where-1-2 2"),
        *(b"guess 0b 1w 5g 7b 9w", b"pass", b"1123 1 0", b"hand 0b 3w 7b 8b 9w", b"sum-all 23", b"where-0 cd"),
    ],
    records: [
        line
        for path in sorted(Path(__file__).parents[1].glob("data/*-format-1.jsonl"))
        for line in path.read_bytes().splitlines()
        if len(line) < 1500
    ],
    layouts: [
        b"[[0,0,0],[2,0,0],[4,0,0],[1,1,1]]",
        b"kmahjongg-layout-v1.1\nw4\nh2\nd1\n1212\n4343\n",
        b'<map name="a"><layer z="0"><row left="0" right="3" y="0.5"/><block left="0" right="1" top="2" bottom="3"/>'
        b'</layer><tile x="1" y="1" z="1"/><column x="8" top="0" bottom="2"/></map>',
        b'{"tiles":[{"x":0,"y":0,"z":0,"face":"AR1_001"},{"x":2,"y":0,"z":0,"face":"AR1_001","down":true}]}',
        b'[[levels]]\nlayout = "a.json"\ntarget = 0.5\nface_down = 1\n',
        b'[[levels]]\nid = "a"\ncount = 3\ntarget = [0.9, 0.8]\ntiles = [16, 24]\n[tools]\nfirst = 1\n',
        b'{"mah":"1.0","boards":[{"name":"a","map":[[0,[[0,[[0,4]]],[2,[0,2]]]]]}]}',
        b"Kyodai 6.0\nTitle\n" + b"1010".ljust(3400, b"0"),
        (Path(__file__).parents[1] / "data/pack-format-1.lock").read_bytes(),
    ],
    populations: [b"skill = 0.4\npersistence = 30\nfitted_to = 9\n[tools]\nshuffles = 1\n"],
    meta: [
        b'{"player":"Ada","attempt":2,"seconds":3.5}',
        b'{"hosted":{"clock":{"left":[60.5],"increment":2,"since":1800000000.5},"marks":{"0":{"crossed":[1]}}}}',
    ],
    options: [b"1-5,9", b"level=7\ndeal=seed\nundos=3", b"pegs=4\ncolours=6\nrepeats=4", b"players=3\nrematch=true"],
    bot_replies: [b'{"move": "guess 1234"}\n', b'{"error": "no", "usage": true}\n', b'{"ready": true}\n'],
}
