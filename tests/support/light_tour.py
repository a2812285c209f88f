"""What the light install promises. Run it there, or with --pretend in the full one."""

import sys

HEAVY = ("numpy", "numba", "orjson", "typer", "rich")
if "--pretend" in sys.argv:
    sys.modules |= dict.fromkeys(HEAVY)

import turnloom  # noqa: E402
from turnloom import HostedGame, MissingLibrary  # noqa: E402
from turnloom.registry import registry  # noqa: E402

GAMES = [
    ("eram", {"level": 12, "hints": 1}), ("master", {}), ("master", {"level": "extreme"}), ("duel", {}),
    ("btc", {}), ("btc", {"players": 3}), ("btc", {"players": 4}),
]  # fmt: skip

for name, options in GAMES:
    game = turnloom.load(name, **options)
    for bot in registry().bots(name):  # each either says at once that it needs more, or can move
        try:
            agent = turnloom.make_agent(game, f"{bot},iterations=5" if bot == "ismcts" else bot, 1)
        except MissingLibrary:
            continue
        state = game.start(2)
        for _ in range(3):
            state = state.apply(game.parse(str(agent.act(state.observe(state.turn.player))))) if state.turn else state
    hosted = HostedGame.start(game, [], seed=1)
    while hosted.turn:
        hosted = hosted.play_bot()
    assert hosted.outcome.winners and not hosted.forfeit, (name, hosted.outcome, hosted.forfeit)
    assert HostedGame.restore(hosted.save()) == hosted
    assert "<div" in turnloom.draw(game, hosted.observe(None))
    print(hosted.save())
assert turnloom.hint(turnloom.load("eram", level=30).start()).verdict == "win"
assert turnloom.replay('{"format": 1, "game": "master", "moves": [], "seed": NaN}').error.reason == "bad-json"
assert not any(map(sys.modules.get, HEAVY))
