"""What a page or a client holds between requests, so that any worker can answer, at a cost that does not grow."""

import json
from random import Random

import pytest

import turnloom
from turnloom import HostedGame, jsons
from turnloom_sim.frontends.web.session import Request, Session
from turnloom_sim.host.drafts import SeatSession, draft_of
from turnloom_sim.host.histories import ViewWriter
from turnloom_sim.host.messages import view_of
from turnloom_sim.host.venues import SeatVenue

GAMES = [("eram", {"level": 20, "undos": 9, "hints": 2}), ("master", {}), ("duel", {}), ("btc", {"players": 3})]


def new(name, options):
    game = turnloom.load(name, **options)
    return HostedGame.start(game, ["human"] * game.players, 3)


def at_random(hosted, rng):
    return hosted.play(hosted.turn.player, hosted.moves_made, rng.choice(hosted.observe(hosted.turn.player).actions))


def venue_of(hosted):
    venue = SeatVenue(hosted, 0, lambda change: change(venue.hosted))
    return venue


@pytest.mark.parametrize(("name", "options"), [*GAMES[:3], ("btc", {"players": 2}), ("leduc", {})])
def test_a_client_that_asks_only_for_new_steps_has_the_whole_history(name, options):
    hosted, rng, history, settled = new(name, options), Random(1), [], 0
    while hosted.turn and hosted.version < 40:
        hosted = at_random(hosted, rng)
        view = view_of(hosted, 0, None, settled)
        history[settled:], settled = view["observation"]["history"], view["settled"]
        assert view["observation"] | {"history": history} == view_of(hosted, 0, None)["observation"]
    assert settled > 0


@pytest.mark.parametrize(
    ("name", "options"), [("duel", {}), ("eram", {"level": 90, "tray": "pairs", "undos": 99, "shuffles": 99})]
)
def test_steps_that_were_written_before_give_the_same_reply_in_any_order(name, options):
    games, rng, writer = [new(name, options)], Random(1), ViewWriter()
    while games[-1].turn and len(games) < 45:
        games.append(at_random(games[-1], rng))
    assert len(games) > 30
    for hosted in [*games, *reversed(games), games[-1].resign(0)]:
        for seat, since in ((0, 0), (None, 0), (0, 3)):
            assert writer.write("id", hosted, seat, None, since) == jsons.dumps(view_of(hosted, seat, None, since))


def test_a_reply_does_not_grow_with_the_game():
    hosted, sizes, settled = new("duel", {"max_rounds": 100}), [], 0
    while hosted.version < 300:
        move = "guess 11223" if hosted.observe(None).code else "code 12345"
        before, hosted = hosted, hosted.play(hosted.turn.player, hosted.version, move)
        view = view_of(hosted, 0, None, settled)
        settled, sizes = view["settled"], [*sizes, len(json.dumps(view))]
    assert max(sizes[-50:]) < 1.1 * max(sizes[:50])
    assert before.caught_up(hosted.save()) == HostedGame.restore(hosted.save()) == hosted


@pytest.mark.parametrize(("name", "options"), GAMES)
def test_a_page_is_shown_the_same_by_a_new_session_for_each_request_as_by_one_that_lasts(name, options):
    lasting, rng = Session(venue_of(hosted := new(name, options))), Random(2)
    reply, earliest = SeatSession(venue_of(hosted), None, None).answer(None), None
    lasting.answer(None)
    for _ in range(60):
        parts = [each.partition('"')[0] for each in reply["html"].split('data-tap="')[1:]]
        if hosted.turn and hosted.turn.player and rng.random() < 0.5:
            lasting.venue.hosted = hosted = at_random(hosted, rng)
            parts = []
        tap = "confirm" if "confirm" in parts and rng.random() < 0.2 else rng.choice(parts or [None])
        request = Request(tap=tap, seen=reply["stamp"])
        session = SeatSession(venue_of(hosted), draft_of(request), earliest if rng.random() < 0.5 else None)
        reply, expected = session.answer(request), lasting.answer(Request(tap=tap))
        assert (reply["html"], reply["cues"]) == (expected["html"], expected["cues"])
        hosted, earliest = session.venue.hosted, session.earliest
    assert hosted.moves_made


def test_a_tap_that_is_sent_again_is_done_once():
    hosted = new("btc", {})
    for tap in ("tile 19", str(hosted.observe(0).asks[0])):
        shown = SeatSession(venue_of(hosted), None, None).answer(None)["stamp"]
        for again in (False, True):
            request, before = Request(tap=tap, seen=shown, again=again), hosted
            (session := SeatSession(venue_of(hosted), draft_of(request), None)).answer(request)
            hosted = session.venue.hosted
            assert (hosted is before) == again
