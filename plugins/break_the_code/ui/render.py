"""The screens, the cards and the note sheet as HTML. Every tile carries its colour's letter."""

from break_the_code.notation import PLACES, TILE_NAMES, Guess
from break_the_code.observation import ASKS_OF, Observation
from break_the_code.state import State
from break_the_code.ui.controls import Controls
from break_the_code.ui.notes import AIM, QUESTIONS, notes
from break_the_code.ui.words import news
from turnloom.front.drawing import asset, fragment, templates

STYLE = asset(__package__, "board.css")
HELP = f"""{AIM}
On your turn, ask a card or guess. With two players a wrong guess costs the turn; with more it puts you out.
Answers go on your note sheet. Tap its tiles to cross them off. To guess, tap a box and then its tile.
Keys: Tab or the arrows, and Enter."""
_PARTS = {
    name: fragment(__package__, "parts.html", name, names=TILE_NAMES, questions=QUESTIONS)
    for name in ("face", "screen", "card", "answer")
}


def html(view: Observation, controls: Controls | None = None, secrets: State | None = None) -> str:
    found = [
        event.move.hand
        for event in view.events
        if event.correct and event.seat == view.player and isinstance(event.move, Guess)
    ]
    hidden = (None,) * view.options.hand_size
    target = (found and found[0]) or hidden
    hands = [
        view.hand if seat == view.player else target if view.game.players == 2 else hidden
        for seat in range(view.game.players)
    ]
    return (
        templates(__package__)
        .get_template("board.html")
        .render(
            _PARTS,
            view=view,
            revealed=bool(secrets and controls),
            controls=controls if view.turn else None,
            you=view.player if controls else None,
            hands=secrets.layout.hands if secrets else hands,
            centre=view.game.players > 2 and (secrets.layout.centre if secrets else target),
            cards=[tuple(ASKS_OF[card]) for card in view.table],
            notes=notes(view),
            news=news(secrets or view, view.options.hand_size),
            names=TILE_NAMES,
            places=PLACES[: view.options.hand_size],
        )
    )
