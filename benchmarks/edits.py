"""Single edits to valid logs. The tests make a few thousand, and the benchmark 100,000."""

import copy
import json
from argparse import Namespace
from collections import Counter
from pathlib import Path
from random import Random

import turnloom
from timing import Rows

_GAMES = (
    ("eram", {"level": 9, "undos": 2, "hints": 1, "shuffles": 1}, "random"),
    ("eram", {"level": 30, "deal": "seed"}, "greedy"),
    ("master", {"rows": 4}, "random"),
    ("master", {"repeats": 4}, "consistent"),
    ("duel", {"max_rounds": 2}, "random"),
    ("btc", {}, "entropy"),
    ("btc", {"players": 3}, "casual"),
    ("btc", {"players": 4}, "random"),
)
_ODD = (
    None,
    True,
    False,
    -1,
    0,
    1,
    2,
    3,
    0.5,
    3.0,
    2**53,
    2**64,
    "",
    "3",
    "seed",
    "pairs",
    "hard",
    "tie",
    [],
    [0],
    [1],
    {},
)


def valid_records(rng: Random) -> list[dict]:
    records = []
    for name, options, bot in _GAMES * 6:
        game = turnloom.load(name, **options)
        bots = [turnloom.make_agent(game, bot, rng.randrange(2**40), seat) for seat in range(game.players)]
        records.append(
            json.loads(turnloom.record(turnloom.play(game.start(rng.randrange(2**40)), bots).state).to_json())
        )
    return records


def edited(record: dict, kind: str, others: list[dict], rng: Random) -> dict:
    made = copy.deepcopy(record)
    if kind == "seed":
        made["seed"] = rng.choice([record["seed"] ^ 1 << rng.randrange(53), rng.choice(_ODD)])
    elif kind in ("options", "outcome"):
        key = rng.choice(list(made[kind]))
        made[kind][key] = rng.choice([rng.choice(_ODD), rng.choice(others)[kind].get(key)])
    else:
        moves, at = made["moves"], rng.randrange(len(record["moves"]))
        move, letter = moves[at], rng.randrange(len(moves[at]))
        mistyped = move[:letter] + rng.choice("0123456789.bw x") + move[letter + 1 :]
        foreign = rng.choice(rng.choice(others)["moves"])
        moves[at : at + 2] = rng.choice(
            [[*each, *moves[at + 1 : at + 2]] for each in ([], [move, move], [mistyped], [foreign])]
            + [moves[at : at + 2][::-1]]
        )
    return made


def truly_played(record: dict) -> turnloom.State | None:
    """The game, if it is valid. This asks each observation what is legal, and so shares nothing with `verify`."""
    try:
        if type(record["seed"]) is not int:
            return None
        state = turnloom.load(record["game"], **record["options"]).start(record["seed"])
        for action in map(state.game.parse, record["moves"]):
            if not state.turn or action not in state.observe(state.turn.player).actions:
                return None
            state = state.apply(action)
    except turnloom.UsageError, turnloom.NotationError:
        return None
    truth = turnloom.to_data(state.outcome) or {}
    # As JSON, so that true is not 1.
    claims = [json.dumps([claim, truth.get(key)]) for key, claim in record["outcome"].items() if claim is not None]
    return (
        state
        if all(one == other and "true" not in pair for pair in claims for one, other in [json.loads(pair)])
        else None
    )


def accepts(record: dict) -> bool:
    verdicts = set()
    for compiled in (False, True):
        try:
            verdicts.add(bool(turnloom.verify(json.dumps(record), compiled=compiled)))
        except turnloom.RecordError:
            verdicts.add(False)
    (verdict,) = verdicts
    return verdict


def try_edits(count: int, rng: Random) -> Counter:
    """Each edit is tried with its digest, and without. Returns how many were accepted."""
    records, accepted = valid_records(rng), Counter()
    for _ in range(count):
        made = record = rng.choice(records)
        kind = rng.choice(("moves", "moves", "seed", "options", "outcome"))
        others = [r for r in records if r["game"] == record["game"]]
        while json.dumps(made) == json.dumps(record):
            made = edited(record, kind, others, rng)
        state = truly_played(made)
        same = bool(state) and turnloom.record(state).digest == record["digest"]
        assert (accepts(made), accepts(made | {"digest": None})) == (same, bool(state)), made
        accepted.update({"with its digest": same, "without": bool(state)})
    return accepted


def single_edits(folder: Path, peers: Namespace) -> Rows:
    accepted = try_edits(100_000, Random())
    kept = f"{accepted['with its digest']:,} left the same game, and {accepted['without']:,} a valid one"
    yield "100,000 single edits to valid logs", f"no crash and no wrong verdict; {kept}"


DRILLS = (single_edits,)
