import pytest

import turnloom
from turnloom import HostedGame, IllegalAction

PEOPLE = ["human"] * 2


def refusal(hosted, *move):
    with pytest.raises(IllegalAction) as caught:
        hosted.play(*move)
    return caught.value.reason


def test_a_numbered_move_is_made_once_and_tells_nothing_of_anothers():
    hosted = HostedGame.start(turnloom.load("duel"), PEOPLE, setup={"first_maker": 0}).play(0, 0, "code 12345")
    assert hosted.play(0, 0, " CODE 12345") is hosted
    assert refusal(hosted, 0, 0, "code 54321") == "not-your-turn"
    assert {refusal(hosted, 1, 0, code) for code in ("code 12345", "code 54321")} == {"wrong-number"}
    assert refusal(hosted, 1, 2, "guess 11111") == "wrong-number"


def test_either_of_two_may_resign_at_any_time_and_the_record_verifies():
    hosted = HostedGame.start(turnloom.load("btc", players=2), PEOPLE).resign(1)
    assert (hosted.turn, hosted.outcome.winners, hosted.observe(None).outcome.reason) == (None, (0,), "forfeit")
    assert hosted.resign(0) is hosted
    assert turnloom.verify(hosted.save()).forfeit == turnloom.Forfeit(1, "resigned")
    assert turnloom.replay(hosted.save().replace("resigned", "timeout")).error.reason == "wrong-forfeit"


def with_a_seat_out(name):
    hosted = HostedGame.start(turnloom.load(name, players=4), ["human"] * 4, seed=1, seconds=60)
    moves = ["raise", "fold"] if name == "leduc" else [hosted.observe(0).asks[0], hosted.observe(0).actions[-1]]
    return hosted.play(0, 0, moves[0], now=0).play(1, 1, moves[1], now=0)


@pytest.mark.parametrize("name", ["btc", "leduc"])
def test_a_seat_that_is_out_neither_resigns_nor_wins_by_a_forfeit(name):
    hosted = with_a_seat_out(name)
    with pytest.raises(IllegalAction, match="already-out"):
        hosted.resign(1)
    ended = hosted.forfeited(2, "crashed")
    assert (ended.outcome.winners, ended.outcome.payoffs) == ((0, 3), (0.5, 0, 0, 0.5))
    assert turnloom.play(hosted.state, [lambda view: "nonsense"] * 4).outcome == ended.outcome
    assert turnloom.verify(ended.save()).format == 3
    assert turnloom.replay(ended.save().replace('"out":[1]', '"out":[0]')).error.reason == "wrong-forfeit"
    as_released = {"format": 2, "forfeit": {"player": 2, "cause": "crashed"}, "outcome": {"winners": [0, 1, 3]}}
    assert HostedGame.restore(ended.record().to_data() | as_released).outcome.winners == (0, 1, 3)


@pytest.mark.parametrize("leave", [lambda hosted: hosted.resign(2), lambda hosted: hosted.timed(60)])
def test_among_three_or_more_a_bot_takes_the_seat_of_one_who_leaves(leave):
    before = with_a_seat_out("leduc")
    hosted = HostedGame.restore(leave(before).save())
    assert (hosted.bot_to_move, hosted.version, hosted.resign(2)) == ("best", before.version + 1, hosted)
    assert refusal(hosted, 2, 2, "call") == "left-game"
    assert hosted.play_bot(lambda view: "call").turn == turnloom.Turn(3, 3)


def test_the_clock_starts_with_the_first_move_and_survives_saving():
    hosted = HostedGame.start(turnloom.load("connect_four"), PEOPLE, seconds=60, increment=5)
    move = hosted.observe(0).actions[0]
    assert hosted.timed(10**10) is hosted
    hosted = HostedGame.restore(hosted.play(0, 0, move, now=1000).play(1, 1, move, now=1020).save())
    assert (hosted.seconds_left(now=1030), hosted.deadline) == ((55, 45), 1085)
    assert hosted.timed(1084) is hosted
    late = hosted.play(0, 2, move, now=1085)
    assert (late.outcome.winners, late.seconds_left(), len(late.state.history)) == ((1,), (0, 45), 2)


def test_bots_take_the_seats_that_are_left_and_choose_alike_after_a_restore():
    hosted = HostedGame.start(turnloom.load("duel"), seconds=1, setup={"first_maker": 1})
    assert (hosted.seats, hosted.bot_to_move, hosted.deadline) == (("human", "best"), "best", None)
    assert hosted.play_bot().state == HostedGame.restore(hosted.save()).play_bot().state
    assert hosted.play_bot(lambda view: "nonsense").forfeit.player == 1


def test_advice_goes_only_to_the_seat_that_paid_for_it():
    hosted = HostedGame.start(turnloom.load("eram", hints=1))
    assert hosted.advice(0) is None
    assert (hosted.play(0, 0, "hint").advice(0).verdict, hosted.play(0, 0, "hint").advice(None)) == ("win", None)
