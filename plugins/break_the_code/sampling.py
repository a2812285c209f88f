"""A whole state that agrees with one player's view."""

from random import Random

from attrs import evolve

from break_the_code.dealing import Layout
from break_the_code.notation import UNHEARD, guess_of
from break_the_code.observation import Observation, every_hand
from break_the_code.position import Table
from break_the_code.state import State
from turnloom.rng import MAX_SEED


def sample(view: Observation, rng: Random) -> State:
    """Rounds that ended in a tie stay as the player heard them. They bear on nothing now."""
    *hands, centre = view.knowledge().draw(rng)
    deck = view.unseen_cards
    rng.shuffle(deck)
    layout, past = Layout(tuple(hands), centre, (*view.drawn, *deck)), list(view.past)
    for place, event in enumerate(view.events, len(past) - len(view.events)):
        if event.move == UNHEARD:
            guess = centre
            while (guess == centre) != event.correct:
                guess = rng.choice(every_hand(len(centre)))
            past[place] = past[place]._replace(action=guess_of(guess))
    deal = evolve(view.game.deal_of(layout, rng.randint(0, MAX_SEED), pinned=True), recordable=not view.ties)
    (position := Table(bytearray(view.words))).hide(layout.dealt)
    return State(view.game, deal, bytes(position.words), tuple(past), layout, view.ties)
