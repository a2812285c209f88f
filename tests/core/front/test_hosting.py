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


def test_anyone_may_resign_at_any_time_and_the_record_verifies():
    hosted = HostedGame.start(turnloom.load("btc", players=3), ["human"] * 3).resign(2)
    assert (hosted.turn, hosted.outcome.winners, hosted.observe(None).outcome.reason) == (None, (0, 1), "forfeit")
    assert hosted.resign(0) is hosted
    assert turnloom.verify(hosted.save()).forfeit == turnloom.Forfeit(2, "resigned")
    assert turnloom.replay(hosted.save().replace("resigned", "timeout")).error.reason == "wrong-forfeit"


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
