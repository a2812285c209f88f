"""Any installed game against its bots, saved after every move: python examples/console.py GAME SAVE_FILE"""

import sys
from pathlib import Path

import turnloom

if len(sys.argv) != 3:
    sys.exit(__doc__)
name, save = sys.argv[1], Path(sys.argv[2])
state = turnloom.resume(save.read_text(encoding="utf-8")) if save.exists() else turnloom.load(name).start()
game = state.game
bots = {seat: turnloom.make_agent(game, "ismcts", player=seat) for seat in range(1, game.players)}

while state.turn:
    view = state.observe(state.turn.player)
    if view.player in bots:
        state = state.apply(bots[view.player].act(view))
    else:
        print(turnloom.to_data(view))
        try:
            state = state.apply(game.parse(input("Your move: ")))
        except (turnloom.NotationError, turnloom.IllegalAction) as error:
            print(error)
        except EOFError:
            sys.exit()
    save.write_text(turnloom.record(state).to_json(), encoding="utf-8")
print(state.outcome)
