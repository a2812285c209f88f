"""Random games of the examples go to OpenSpiel, which must offer the same moves and give the same result."""

import random
from argparse import Namespace
from itertools import chain
from pathlib import Path
from typing import Any

import orjson

import turnloom
from kit import PEERS
from timing import Rows, measure

_GAMES = 300
_OPENSPIEL = [
    ("connect_four", {}, "connect_four"),
    ("pig", {}, "pig"),
    ("leduc", {}, "leduc_poker(suit_isomorphism=True)"),
    ("goofspiel", {}, "turn_based_simultaneous_game(game=goofspiel())"),
    ("othello", {}, "othello"),
    ("gomoku", {}, "gomoku"),
    ("hearts", {}, "hearts"),
    *[("hanabi", {"players": players}, f"hanabi(players={players})") for players in range(2, 6)],
]


def classics_rules(folder: Path, peers: Namespace) -> Rows:
    for name, options, theirs in _OPENSPIEL if peers.other_python else ():
        games = [_transcript(turnloom.load(name, **options)) for _ in range(_GAMES)]
        (folder / "games").write_bytes(orjson.dumps([theirs, games]))
        agreed = measure(peers.other_python, PEERS, "rules", given=folder / "games").output.split()[-1]
        yield f"of {_GAMES:,} random games of {theirs}, those that OpenSpiel plays alike", agreed


def _transcript(game: Any) -> dict[str, Any]:
    """Play one game, and give it in OpenSpiel's numbers: what chance chose, and each turn's seat, moves and choice."""
    states, turns = [game.start()], []
    while turn := (state := states[-1]).turn:
        legal = state.observe(turn.player).actions
        move = random.choice(_careful(state, legal) if game.name == "hanabi" else legal)
        turns.append((turn.player, sorted(_number(state, each) for each in legal), _number(state, move)))
        states.append(state.apply(move))
    scores = state.outcome.scores if game.name in ("leduc", "hearts", "hanabi") else None
    chances = _chances(game.name, [each.position for each in states])
    return {"chances": chances, "turns": turns, "winners": state.outcome.winners, "scores": scores}


def _careful(state: Any, legal: Any) -> list[Any]:
    """Mostly avoid Hanabi's misfires, by looking at the cards. Random games never reach the end of the deck."""
    hand, fireworks = state.position.hand[state.turn.player], state.position.fireworks
    fitting = [(slot,) for slot, card in enumerate(hand, 1) if card.rank == len(fireworks[card.colour]) + 1]
    plays = [move for move in legal if move.name == "play" and move.arguments in fitting]
    safe = [move for move in legal if move.name != "play"]
    return legal if random.random() < 0.1 else plays or safe


def _number(state: Any, move: Any) -> int:
    if state.game.name == "hearts":
        return int(move.arguments[0])
    if state.game.name != "hanabi":
        return int(move)
    players = state.game.players
    slots = 5 if players < 4 else 4
    if move.name in ("discard", "play"):
        return slots * (move.name == "play") + move.arguments[0] - 1
    (seat, trait), is_rank = move.arguments, move.name == "hint_rank"
    return 2 * slots + 5 * ((players - 1) * is_rank + (seat - state.turn.player) % players - 1) + trait - is_rank


def _chances(name: str, positions: list[Any]) -> list[int]:
    first = positions[0]
    if name == "pig":
        return [position.die - 1 for position in positions if position.die]
    if name == "goofspiel":
        return [prize - 1 for prize in (first.prize, *list(first.prizes)[::-1])]
    if name == "leduc":
        return [rank - 1 for rank in (*chain(*first.hand), first.deck[-1])]
    if name == "hearts":
        return list(map(int, (first.direction, *chain(*zip(*first.hand, strict=True)))))
    return list(map(int, (*chain(*first.hand), *list(first.deck)[::-1]))) if name == "hanabi" else []


DRILLS = (classics_rules,)
