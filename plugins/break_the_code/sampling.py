"""A whole state that agrees with one player's view."""

from random import Random

from break_the_code.dealing import Deal, Layout
from break_the_code.notation import UNHEARD, guess_of
from break_the_code.observation import Observation, every_hand
from break_the_code.state import State
from turnloom.rng import MAX_SEED


def sample(view: Observation, rng: Random) -> State:
    """Rounds that ended in a tie stay as the player heard them. They bear on nothing now."""
    *hands, centre = view.knowledge().draw(rng)
    deck = view.unseen_cards
    rng.shuffle(deck)
    layout = Layout(tuple(hands), centre, (*view.drawn, *deck))
    events = []
    for event in view.events:
        guess = centre
        while event.move == UNHEARD and (guess == centre) != event.correct:
            guess = rng.choice(every_hand(len(centre)))
        events.append(event._replace(move=guess_of(guess)) if event.move == UNHEARD else event)
    seed = rng.randint(0, MAX_SEED)
    deal = Deal(seed, True, layout, recordable=not view.tied_rounds)
    public = view.tied_rounds, view.out, view.right, view.turn, view.outcome
    return State(view.game, deal, layout, view.table, tuple(deck), tuple(events), *public)
