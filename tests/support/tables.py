"""Break the Code deals for tests, and its answers once more, written straight from the rules."""

from itertools import groupby

import turnloom
from break_the_code.rules import CARDS

TILES = sorted([f"{number}{'g' if number == 5 else colour}" for number in range(10) for colour in "bw"])
GROUPS = {
    2: ["0b 3w 7b 8b 9w", "2b 4b 5g 6w 7w"],
    3: ["0b 3w 7b 8b 9w", "2b 4b 5g 6w 7w", "0w 1b 1w 5g 9b", "2w 3b 4w 6b 8w"],
    4: ["0b 3w 7b 8b", "2b 4b 5g 6w", "0w 1b 1w 9b", "5g 7w 8w 9w", "2w 3b 4w 6b"],
}


def setup_of(players, groups=None):
    groups = groups or GROUPS[players]
    return {"hands": groups[:players], "deck": list(CARDS[::-1])} | ({"centre": groups[-1]} if players > 2 else {})


def start(players, *moves, **options):
    game = turnloom.load("btc", players=players, **options)
    state = game.start(0, setup_of(players))
    for move in moves:
        state = state.apply(game.parse(move))
    return state


def written_answer(question, tiles):
    numbers, colours = [int(tile[0]) for tile in tiles], [tile[1] for tile in tiles]

    def runs(keys):
        groups = [
            "".join(place for place, _ in run) for _, run in groupby(zip("abcde", keys, strict=False), lambda x: x[1])
        ]
        return [group for group in groups if len(group) > 1]

    def of(colour):
        return [int(tile[0]) for tile in tiles if tile[1] == colour]

    if question.startswith("where"):
        return "".join(place for place, number in zip("abcde", numbers, strict=False) if number == int(question[-1]))
    return {
        "same-colour-neighbours": lambda: runs(colours),
        "consecutive-neighbours": lambda: runs([number - place for place, number in enumerate(numbers)]),
        "count-odd": lambda: sum(number % 2 for number in numbers),
        "count-even": lambda: sum(1 - number % 2 for number in numbers),
        "count-black": lambda: len(of("b")),
        "count-white": lambda: len(of("w")),
        "sum-black": lambda: sum(of("b")),
        "sum-white": lambda: sum(of("w")),
        "count-pairs": lambda: len(numbers) - len(set(numbers)),
        "sum-all": lambda: sum(numbers),
        "sum-left": lambda: sum(numbers[:3]),
        "sum-right": lambda: sum(numbers[-3:]),
        "sum-centre": lambda: sum(numbers[1:-1]),
        "range": lambda: numbers[-1] - numbers[0],
        "c-above-4": lambda: numbers[2] > 4,
    }[question]()
