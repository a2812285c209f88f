"""Load a game by its class, and mypy and pyright know its states, observations, moves and controls."""

from typing import assert_type

import break_the_code
import codebreaker_duel
import codebreaker_master
import eram_tiles
import turnloom

eram = turnloom.load(eram_tiles.Eram, level=3)
board = eram.start().observe(0)
assert_type(board.tiles, list[eram_tiles.Tile])
assert_type(board.tray, tuple[str | None, ...])
assert_type(board.actions[0], eram_tiles.Move)
assert_type(eram_tiles.Controls(board).selected, int | None)

master = turnloom.load(codebreaker_master.Master)
rows = master.start().apply(master.parse("guess 1123")).observe(0).rows
assert_type(rows[0][1], codebreaker_master.Clue)

duel = turnloom.load(codebreaker_duel.Duel)
assert_type(duel.start().observe(None).holes, tuple[int, ...])

btc = turnloom.load(break_the_code.BreakTheCode, players=3)
assert_type(btc.start().observe(0).knowledge().deals, int)

# By its name, a game's own attributes are `Any`: no error, and no check.
print(len(turnloom.load("eram").start().observe(0).tiles), "tiles")

# A typed game goes wherever a game is wanted.
hosted = turnloom.HostedGame.start(btc)
bot = turnloom.make_agent(eram, "greedy")
