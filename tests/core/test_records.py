import hashlib
import json
import pickle
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import turnloom
from boards import after, stacks, start
from paths import DATA
from turnloom import RecordError, Run, to_data


def played(**options):
    game, run = turnloom.load("eram", **options), Run(5, 3)
    match = turnloom.play(game.start(run.game_seed), [turnloom.make_agent(game, "greedy", seed=1)])
    return to_data(turnloom.record(match.state, agents=["greedy"], run=run))


TRUE = played(level=2)


def test_a_saved_game_resumes_as_the_same_state():
    state = start(stacks("AB", "BA", "C", "C", down=[1]), "flip 1", "take 1", "shuffle", shuffles=1, undos=1, seed=9)
    assert turnloom.resume(turnloom.record(state).to_json()) == state


def test_a_typed_record_needs_three_keys():
    assert turnloom.resume({"format": 1, "game": "eram", "moves": []}) == turnloom.load("eram").start(0)


def test_the_digest_is_as_documented():
    def checksum(text):
        return hashlib.sha256(text).hexdigest()[:32]

    record = turnloom.record(start(stacks("A", "A", down=[1]), "flip 1", seed=7))
    parts = ["eram", 1, record.options, 7, checksum(b"0,0,0;4,0,0;\1\1\0\1"), ["flip 1"]]
    assert record.digest == checksum(json.dumps(parts, sort_keys=True, separators=(",", ":")).encode())


@pytest.mark.parametrize("game", ["master", "duel", "btc"])
def test_each_games_golden_log_verifies(game):
    records = [turnloom.verify(line.text) for line in turnloom.read_log(DATA / f"{game}-format-1.jsonl")]
    assert len({record.outcome.reason for record in records}) > 1


def test_the_golden_log_of_eram_verifies():
    records = [turnloom.verify(line.text) for line in turnloom.read_log(DATA / "eram-format-1.jsonl")]
    assert {move.split()[0] for record in records for move in record.moves} >= {"undo", "hint", "shuffle"}
    assert {record.outcome.reason for record in records} == {"cleared", "tray-full", "no-moves", "forfeit"}


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize(
    ("edit", "reason", "words"),
    [
        ({"format": 4, "new": 1}, "unknown-format", "not 4"),
        ({"format": True}, "bad-record", "format must be a whole number"),
        ({"seed": 3.0}, "bad-record", "seed must be a whole number, not 3.0"),
        ({"seed": "3"}, "bad-record", "seed"),
        ({"seed": 2**53}, "bad-record", "from 0 to 9,007,199,254,740,991"),
        ({"moves": "take 1"}, "bad-record", "moves must be a list"),
        ({"moves": ["flip 1", 2]}, "bad-record", "moves[1] must be text"),
        ({"moves": ["hint"] * 10_001}, "bad-record", "at most 10,000 moves"),
        ({"Seed": 1}, "bad-record", "unknown key 'Seed'"),
        ({"outcome": {"winners": [False]}}, "bad-record", "outcome.winners[0]"),
        ({"outcome": {"scores": [True]}}, "bad-record", "outcome.scores[0]"),
        ({"outcome": []}, "bad-record", "outcome must be an object"),
        ({"options": [["level", 2]]}, "bad-record", "options must be an object"),
        ({"run": {"seed": 5}}, "bad-record", "run.index is missing"),
        ({"game": "chess"}, "unknown-game", "choose from"),
        ({"rules": 2}, "unknown-rules", "not 2"),
        ({"options": {"level": 2.0}}, "bad-options", "whole number"),
        ({"options": {"name": 1}}, "bad-options", "unknown option"),
        ({"setup": {}}, "bad-setup", "tiles is missing"),
        ({"moves": ["jump 1"]}, "bad-notation", "move 1"),
        ({"moves": [*TRUE["moves"], "take 0"]}, "game-over", f"move {len(TRUE['moves']) + 1}"),
        ({"moves": TRUE["moves"][:-1]}, "wrong-outcome", "not over"),
        ({"outcome": {"winners": []}}, "wrong-outcome", "cleared"),
        ({"outcome": {"payoffs": [0.5]}}, "wrong-outcome", "cleared"),
        ({"outcome": {"scores": [1, 1]}}, "wrong-outcome", "cleared"),
        ({"outcome": {"reason": "tray-full"}}, "wrong-outcome", "cleared"),
        ({"agents": ["a", "b"]}, "wrong-agents", "2 agents"),
        ({"forfeit": {"player": 0, "cause": "x"}}, "wrong-forfeit", "not to move"),
        ({"seed": 1}, "wrong-digest", "digest"),
        ({"options": TRUE["options"] | {"undos": 1}}, "wrong-digest", "digest"),
        ({"run": {"seed": 5, "index": 4}}, "wrong-run", "index"),
    ],
)
def test_each_false_claim_is_named(edit, reason, words, compiled):
    turnloom.verify(TRUE, compiled=compiled)
    with pytest.raises(RecordError) as caught:
        turnloom.verify(json.dumps(TRUE | edit), compiled=compiled)
    assert caught.value.reason == reason
    assert words in str(pickle.loads(pickle.dumps(caught.value)))


def test_case_and_spaces_change_nothing():
    typed = TRUE | {
        "game": " ERAM",
        "options": TRUE["options"] | {"tray": "Singles "},
        "moves": [f"  {move.upper().replace(' ', '  ')} " for move in TRUE["moves"]],
    }
    assert turnloom.resume(typed) == turnloom.resume(TRUE)


def test_a_forfeit_ends_the_game():
    record = turnloom.record(after(start(stacks("A", "A")), "take 0"), forfeit=turnloom.Forfeit(0, "slept"))
    assert turnloom.replay(record.to_json()).outcome == turnloom.Outcome((), (0.0,), (0.0,), "forfeit")


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["tiles", "level", "seed", "x"]), inner)
    ),
    max_leaves=5,
)


@given(st.sampled_from([*TRUE, "setup", "forfeit"]), anything)
@pytest.mark.slow
def test_no_value_crashes_a_replay_or_passes_for_another_game(key, value):
    result = turnloom.replay(json.dumps(TRUE | {key: value}))
    assert result.error or result.state == turnloom.resume(TRUE)


@pytest.mark.parametrize("line", ["", "[]", "3", "null", "{", "[" * 5000, '{"format":1}', '"\udcff"'])
def test_foreign_lines(line):
    assert turnloom.replay(line).error.reason in ("bad-json", "bad-record")


@pytest.mark.parametrize("name", ["eram", "master", "duel", "btc"])
def test_a_forfeited_record_resumes_as_a_game_that_is_over(name):
    live = turnloom.load(name).start(1)
    seat = live.turn.player
    record = turnloom.record(live, forfeit=turnloom.Forfeit(seat, "slept"))
    state = pickle.loads(pickle.dumps(turnloom.resume(record.to_json())))
    view = state.observe(seat)
    assert (state.turn, state.outcome.reason, turnloom.record(state)) == (None, "forfeit", record)
    assert (view.turn, view.actions, turnloom.to_data(view)["outcome"]["reason"]) == (None, (), "forfeit")
    assert "<div" in turnloom.draw(state.game, view, state)
    with pytest.raises(turnloom.IllegalAction, match="game-over"):
        state.apply(live.observe(seat).actions[0])


@pytest.mark.parametrize("key", [*TRUE, "setup", "forfeit"])
@pytest.mark.parametrize("around", ["%s", '{"level": %s}', '{"tiles": [%s]}'])
def test_deep_nesting_is_refused_wherever_it_is(key, around):
    line = json.dumps(TRUE | {key: "here"}).replace('"here"', around % ("[" * 1000 + "]" * 1000))
    assert turnloom.replay(line).error


def test_a_ctrl_c_while_a_record_is_written_stays_a_ctrl_c():
    record = turnloom.Record.from_data(TRUE)
    for calls in range(30):
        countdown = iter(range(calls))

        def interrupt(frame, event, argument, countdown=countdown):
            if event == "call" and next(countdown, None) is None:
                raise KeyboardInterrupt

        sys.setprofile(interrupt)
        try:
            assert json.loads(record.to_json()) == TRUE
        except KeyboardInterrupt:
            assert calls < 29
        finally:
            sys.setprofile(None)


def test_meta_makes_format_2_and_is_outside_the_digest():
    state = turnloom.load("master").start(1)
    plain, noted = turnloom.record(state), turnloom.record(state, meta={"player": "ada"})
    assert (plain.format, noted.format, plain.digest) == (1, 2, noted.digest)
    assert turnloom.verify(noted.to_json()).meta == {"player": "ada"}


@pytest.mark.parametrize(
    ("version", "meta", "words"),
    [(1, {}, "has format 2"), (2, [], "must be an object"), (2, {"a": "x" * 2**18}, "at most 262,144 bytes")],
    ids=["format", "list", "size"],
)
def test_bad_meta_is_refused(version, meta, words):
    with pytest.raises(turnloom.RecordError, match=words):
        turnloom.verify({"format": version, "game": "master", "moves": [], "meta": meta})
