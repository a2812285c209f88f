"""What an author may write in the rules means the same plain and compiled, or is refused by both."""

import enum
import sys
from collections import namedtuple

import numba
import pytest

from installing import BY_NUMBERS, install
from turnloom import SetupError, UsageError, engine
from turnloom.errors import NotPortable
from turnloom.portable.reach import digest_of, reach
from turnloom_sim.rl import VectorEnv

LINE = "self.played |= 1 << card"


def first_move(game):
    state = game.start(1)
    return state.apply(state.observe(0).actions[0])


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("self.tricks[seat] = card / 2", "divide with `//`"),
        ("self.played = card / 2", "divide with `//`"),
    ],
)
def test_a_store_that_would_differ_is_refused_by_both(line, advice, tmp_path, monkeypatch):
    game = install(BY_NUMBERS, [(LINE, line)], tmp_path, monkeypatch)
    with pytest.raises(TypeError):
        first_move(game)
    with pytest.raises(NotPortable, match=advice) as refusal:
        first_move(game.compiled())
    assert line in str(refusal.value)


def test_a_static_method_is_explained(tmp_path, monkeypatch):
    edits = [(LINE, "self.extra(card)"), ("def score(", "@staticmethod\n    def extra(n): return n\n    def score(")]
    with pytest.raises(NotPortable, match=r"tricks.py, line .*a static method"):
        first_move(install(BY_NUMBERS, edits, tmp_path, monkeypatch).compiled())


def test_a_wrong_index_in_compiled_rules_shows_the_authors_line(tmp_path, monkeypatch):
    game = install(BY_NUMBERS, [(LINE, "self.tricks[card + 2] = 1")], tmp_path, monkeypatch)
    with pytest.raises(IndexError) as raised:
        first_move(game.compiled())
    assert raised.traceback[-1].path.name == "tricks.py"


@pytest.mark.slow
def test_a_batch_keeps_64_bits(tmp_path, monkeypatch):
    install(BY_NUMBERS, [(LINE, "self.played |= 1 << 60")], tmp_path, monkeypatch)
    envs = VectorEnv("tricks", 1)
    envs.step(envs.reset()[1]["action_mask"].argmax(1))
    assert envs.batch.position(0).played == 1 << 60


@pytest.mark.slow
def test_a_batch_refuses_a_mover_who_is_not_there(tmp_path, monkeypatch):
    install(BY_NUMBERS, [("self.led = 0 ", "self.mover = 2 ")], tmp_path, monkeypatch)
    monkeypatch.setattr("turnloom.engine.encodings._SAMPLED_MOVES", 1)  # or making the encoding meets the fault first
    envs = VectorEnv("tricks", 1)
    *_, info = envs.step(envs.reset()[1]["action_mask"].argmax(1))
    with pytest.raises(IndexError, match="`mover`"):
        envs.step(info["action_mask"].argmax(1))


@pytest.mark.parametrize(
    ("field", "error"), [("turn = engine.public()", TypeError), ("a = engine.public((2, 6))", UsageError)]
)
def test_a_field_that_cannot_work_is_refused_where_it_is_declared(field, error):
    with pytest.raises(error, match=field.split()[0]):
        exec(f"class Bad(engine.Position):\n    {field}", {"engine": engine})


@pytest.mark.parametrize("setup", [[1], {"hnad": 1}, {"hand": [1, 2]}, {"led": 0.5}, {"mover": 2}])
def test_a_setup_of_the_wrong_shape_is_refused(setup, tmp_path, monkeypatch):
    with pytest.raises(SetupError, match="impossible setup"):
        install(BY_NUMBERS, [], tmp_path, monkeypatch).start(1, setup)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (enum.Enum("Suit", {"RED": 2}), enum.Enum("Suit", {"RED": 3})),
        (slice(2), slice(3)),
        (namedtuple("Pay", "a b")(1, 2), namedtuple("Pay", "b a")(1, 2)),
        (numba.njit(lambda: 2), numba.njit(lambda: 3)),
    ],
)
def test_an_edit_to_any_kind_of_constant_changes_the_fingerprint(before, after):
    digests = [list(map(digest_of, reach([eval("lambda: X", {"X": value})]))) for value in (before, after)]
    assert digests[0] != digests[1]


def test_a_helper_whose_constant_has_changed_is_not_compiled_stale(tmp_path, monkeypatch):
    edits = [(LINE, "self.played += step()"), ("@frozen", "STEP = 1\ndef step(): return STEP\n@frozen")]
    game = install(BY_NUMBERS, edits, tmp_path, monkeypatch)
    assert first_move(game.compiled()).position.played == 1
    sys.modules["tricks"].STEP = 2
    again = type("Again", (type(game),), {"position_type": type("Table", (game.position_type,), {})})
    with pytest.raises(NotPortable, match=r"def step.*run its definition again"):
        first_move(again(game.options).compiled())
