"""Any installed game against its bots, saved after every move: python examples/console.py GAME SAVE_FILE"""

import sys
from pathlib import Path

import turnloom
from turnloom import HostedGame

if len(sys.argv) != 3:
    sys.exit(__doc__)
name, save = sys.argv[1], Path(sys.argv[2])
hosted = HostedGame.restore(save.read_bytes()) if save.exists() else HostedGame.start(turnloom.load(name))

while turn := hosted.turn:
    if hosted.bot_to_move:
        hosted = hosted.play_bot()
    else:
        print(turnloom.describe(hosted.game, hosted.observe(turn.player)))
        try:
            hosted = hosted.play(turn.player, turn.number, input("Your move: "))
        except (turnloom.NotationError, turnloom.IllegalAction) as error:
            print(error)
        except EOFError:
            sys.exit()
    save.write_text(hosted.save(), encoding="utf-8")
print(turnloom.describe(hosted.game, hosted.observe(0)))
