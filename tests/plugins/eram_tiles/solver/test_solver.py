import json
import subprocess
import sys
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import turnloom
from boards import after, can_be_won, rule_options, setup_of, setups, stacks, start, turtle
from eram_tiles import rules, solve
from eram_tiles.solver import hints, lanes
from turnloom import Advice

randoms = st.randoms(use_true_random=True)


def turtle_state(deal):
    return start(
        setup_of(turtle()["positions"], [face + 1 for face in deal["faces"]]),
        tray="pairs",
        blocking="classic",
    )


def assert_right(state, winnable):
    solution = solve(state)
    assert solution.verdict == ("win" if winnable else "loss")
    if winnable:
        assert after(state, *solution.moves).outcome.reason == "cleared"
    return solution


@settings(max_examples=600)
@given(setups(most=14), rule_options, randoms)
def test_the_solver_agrees_with_brute_force_compiled_or_not(setup, options, rng):
    state = start(setup, **options)
    while not state.outcome:
        assert assert_right(state, can_be_won(state)) == solve(state, compiled=False)
        state = state.apply(rng.choice(state.observe(0).actions))


@settings(max_examples=300)
@given(randoms, st.sampled_from([2, 4, 6]), st.sampled_from(["singles", "pairs"]))
def test_deep_piles_agree_with_brute_force(rng, copies, tray):
    piles = rng.randint(2, 4) + 2 * (tray == "pairs")
    faces = rng.sample([1 + tile // copies for tile in range(24)], 24)
    state = start(setup_of([(4 * (tile % piles), 0, tile // piles) for tile in range(24)], faces), tray=tray)
    assert_right(state, can_be_won(state))


@given(setups(most=24), rule_options, randoms)
def test_lanes_find_the_same_free_tiles_as_the_rules(setup, options, rng):
    view = start(setup, blocking=options["blocking"]).observe(0)
    slot_of, table = [lanes.WIDTH + tile for tile in range(view.left)], list(view.tableau)
    blockers = lanes.list_blockers(view.wiring.links, table, slot_of)
    while table[rules.LEFT]:
        gone = [1] * lanes.WIDTH + [mark & rules.GONE > 0 for mark in table[: view.left]]
        free = [tile for tile, slot in enumerate(slot_of) if not gone[slot] and lanes.reached(blockers, gone, slot)]
        assert free == [tile for tile in range(view.left) if rules.is_free(table[tile])]
        rules.lift(view.wiring.links, table, rng.choice(free))


def test_every_turtle_verdict():
    for deal in turtle()["deals"]:
        assert_right(turtle_state(deal), deal["winnable"])


def test_a_spent_budget_is_unknown_every_time():
    for state in (turtle_state(turtle()["deals"][0]), turnloom.load("eram", level=500).start()):
        assert solve(state, 10).verdict == "unknown"
        assert solve(state, 10) == solve(state, 10, compiled=False)


@pytest.mark.parametrize("tray", ["singles", "pairs"])
@pytest.mark.parametrize("level", [1, 200, 500])
def test_following_hints_clears_the_board(level, tray):
    state = turnloom.load("eram", level=level, tray=tray, hints=999).start()
    while not state.outcome:
        state = after(state, "hint")
        state = state.apply(turnloom.hint(state).move)
    assert state.outcome.reason == "cleared"


def test_a_hint_does_not_pair_the_two_singles():
    assert str(turnloom.hint(start(stacks("AA", "A", "A"), tray="pairs")).move) in ("match 1 2", "match 1 3")


def test_a_lost_position_counts_the_undos_back_to_a_win():
    board = stacks("AA", "A", "A", *"BBCCDD")
    state = start(board, "match 4 5", "match 2 3", "match 6 7", tray="pairs", undos=2)
    assert turnloom.hint(state) == Advice("loss", undos=2)
    assert str(turnloom.hint(state)) == "There is no win from here. 2 undos would lead back to one."
    assert [turnloom.hint(after(state, *["undo"] * count)).verdict for count in (1, 2)] == ["loss", "win"]
    assert turnloom.hint(start(stacks("AA", "B", "B"), tray="pairs")) == Advice("loss")


def test_a_hint_that_cannot_tell_says_so(monkeypatch):
    monkeypatch.setattr(hints, "_PLAIN_BUDGET", 1)
    monkeypatch.setattr(hints, "_COMPILED_BUDGET", 1)
    assert turnloom.hint(turnloom.load("eram", level=499).start()) == Advice("unknown")


def test_hard_hints_work_without_numba():
    script = """
import sys
from random import Random
sys.modules["numba"] = sys.modules["numpy"] = None
import turnloom, eram_tiles.solver.hints
eram_tiles.solver.hints._PLAIN_BUDGET = 1
print(turnloom.hint(turnloom.load("eram", level=500).start()).verdict)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "win\n"


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_solve_command(sim, tmp_path, jobs):
    won, lost = start(stacks("AB", "BA"), "take 1"), start(stacks("AA", "B", "B"), tray="pairs")
    lines = [turnloom.record(state).to_json() for state in (won, lost)]
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    result = sim(f"eram solve a.jsonl --json --jobs {jobs}")
    assert (result.status, [line["verdict"] for line in result.lines]) == (0, ["win", "loss"])
    assert after(won, *result.lines[0]["moves"]).outcome.reason == "cleared"

    (tmp_path / "a.jsonl").write_text(json.dumps({"format": 1, "game": "eram", "moves": ["undo"]}) + "\n" + lines[1])
    result = sim("eram solve a.jsonl")
    assert (result.status, result.out) == (
        1,
        "a.jsonl:1: FAILED: move 1: 'undo' is refused: no-tool-left\na.jsonl:2: loss\n",
    )


def test_a_players_own_mistake_never_comes_back_as_a_hint():
    first = start(stacks("AA", "A", "A", "B", "B"), tray="pairs", undos=1)
    turnloom.hint(after(first, "match 2 3", "undo"))
    assert str(turnloom.hint(first).move) != "match 2 3"
    assert turnloom.hint(after(first, "match 2 3")) == Advice("loss", undos=1)


@pytest.mark.parametrize("tray", ["singles", "pairs"])
@pytest.mark.parametrize("kinds", [2, 50])
def test_the_widest_boards_take_few_nodes(kinds, tray):
    faces = Random(1).sample([1 + tile // 2 % kinds for tile in range(1000)], 1000)
    state = start(setup_of([(4 * (tile // 2), 0, tile % 2) for tile in range(1000)], faces), tray=tray)
    assert assert_right(state, True).nodes < 2_000_000
