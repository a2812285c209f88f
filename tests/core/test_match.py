import pytest

import safe_game
import turnloom
from boards import stacks, start
from turnloom import UsageError


class Says:
    def __init__(self, action):
        self.action = action

    def act(self, observation):
        if isinstance(self.action, BaseException):
            raise self.action
        return self.action


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (-1, "illegal-move: '-1' is refused"),
        (KeyError("k"), "exception: KeyError"),
        (SystemExit(), "exception"),
        (GeneratorExit(), "exception"),
    ],
)
def test_a_failing_bot_forfeits_and_the_others_share(action, cause):
    state = safe_game.Safe(safe_game.Options(3)).start(setup={"numbers": [1, 2, 3]})
    match = turnloom.play(state, [Says(9), Says(action), Says(9)])
    assert match.forfeit.player == 1
    assert match.forfeit.cause.startswith(cause)
    assert (match.outcome.winners, match.outcome.payoffs) == ((0, 2), (0.5, 0, 0.5))


@pytest.mark.parametrize("action", [None, ("take", 0), 3])
def test_what_is_no_action_forfeits(action):
    assert "not-an-action" in turnloom.play(start(stacks("A", "A")), [Says(action)]).forfeit.cause


def test_a_bot_that_stalls_forfeits_within_the_limit_of_a_record():
    state = start(stacks("A", "A"), hints=10**6)
    match = turnloom.play(state, [Says(state.game.parse("hint"))])
    assert match.forfeit.cause.startswith("move-limit")
    assert len(turnloom.record(match.state, forfeit=match.forfeit).moves) == 10_000


def test_a_bot_is_given_what_it_asks_for(tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Bot:\n"
        "    def __init__(self, rng, player, depth=1, style='a'):\n"
        "        self.given = rng.random(), player, depth, style\n"
        "    def act(self, observation): pass\n"
    )
    game, name = turnloom.load("eram"), f"{tmp_path / 'mine.py'}:Bot"
    one, other = (turnloom.make_agent(game, f"{name},depth=3,style=Bold", seed=4, player=2) for _ in range(2))
    assert one.given == other.given
    assert one.given[1:] == (2, 3, "Bold")
    with pytest.raises(UsageError, match="its options: depth, style"):
        turnloom.make_agent(game, name, width=2)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("gredy", "expert, greedy, ismcts"),
        ("absent.py:Bot", "FileNotFoundError"),
        ("json:JSONDecoder", "nor a class"),
    ],
)
def test_wrong_bots(name, words):
    with pytest.raises(UsageError, match=words):
        turnloom.make_agent(turnloom.load("eram"), name)
