from collections import defaultdict
from functools import cache
from itertools import product

import pytest

import turnloom
from codebreaker_master import Row, Size, score
from codebreaker_master.search.exact import improved, optimum
from codebreaker_master.search.nodes import node_at
from codebreaker_master.search.trees import parts_of, tree_of

# Without holes, by pegs and then from two colours up, as widmaN's mastermind-strategy gives them.
CLASSIC = {3: (18, 73, 206, 451, 854, 1474, 2359, 3596, 5242), 4: (44, 246, 905, 2463, 5625, 11228), 5: (97, 816, 3954)}
TOTALS = {Size(pegs, colours, pegs): total for pegs in CLASSIC for colours, total in enumerate(CLASSIC[pegs], 2)}
WITH_HOLES = {Size(4, 2, 4): 40, Size(5, 2, 5): 91, Size(5, 3, 5): 815}


@pytest.mark.parametrize("size", [size for size in TOTALS if size.secrets < 700], ids=str)
def test_the_known_optima(size):
    assert optimum(size, holes=False).total == TOTALS[size]


@pytest.mark.parametrize("size", [Size(2, 3, 2), Size(2, 5, 1), Size(3, 3, 2), Size(3, 4, 1), Size(4, 2, 4)], ids=str)
@pytest.mark.parametrize("holes", [False, True])
@pytest.mark.slow
def test_it_agrees_with_trying_everything(size, holes):
    rows = list(map(Row, product(range(not holes, size.colours + 1), repeat=size.pegs)))

    @cache
    def fewest(secrets):
        totals = []
        for row in rows:
            parts = defaultdict(list)
            for secret in set(secrets) - {row}:
                parts[score(row, secret)].append(secret)
            if max(map(len, parts.values()), default=0) < len(secrets):
                totals.append(len(secrets) + sum(fewest(frozenset(part)) for part in parts.values()))
        return min(totals)

    assert optimum(size, holes).total == fewest(frozenset(map(Row, size.every_secret())))


def test_the_command_proves_easy_and_classic_and_refuses_a_size_that_is_out_of_reach(sim):
    assert "1,435 rows over 360 secrets" in sim("master prove").out
    assert sim("master prove -o repeats=4 --json").json["total"] == 5625
    assert "up to 5 pegs and 2,500 secrets" in sim("master prove -o level=intermediate").refusal


@pytest.mark.parametrize("size", TOTALS, ids=str)
def test_best_is_optimal(size):
    game = turnloom.load("master", **size._asdict())
    bot, setups = turnloom.make_agent(game, "best"), [{"secret": Row(pegs).text} for pegs in size.every_secret()]
    matches = [turnloom.play(game.start(0, setup), [bot]) for setup in setups]
    assert all(match.outcome.reason == "solved" for match in matches)
    assert sum(len(match.moves) for match in matches) == WITH_HOLES.get(size, TOTALS[size])


def test_a_strategy_is_improved_only_where_it_is_not_optimal():
    def lowest_first(secrets):
        parts = parts_of(secrets, 3, guess := int(secrets[0]))
        return tree_of(guess, 3, {clue: lowest_first(part) for clue, part in parts.items()})

    secrets, best = node_at(size := Size(3, 5, 3)).secrets, optimum(size, holes=False).tree
    assert improved(size, secrets, best, 125) == best
    poor = lowest_first(secrets)
    partly = improved(size, secrets, poor, 70)
    assert partly[0] == poor[0] and partly != poor
