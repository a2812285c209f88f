import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import drills
import turnloom
from drills import query
from eram_tiles.online.boards import read_advice, read_board, write_board
from eram_tiles.online.messages import BoardMessage
from eram_tiles.online.server.lobby import CODE_LETTERS
from profiles import losing_move


@pytest.fixture
def pair(server):
    return server.player("Ada"), server.player("Bo")


def begin(ada, bo):
    ada.seek_race()
    return bo.seek_race()


def win(server, client, match):
    match = client.match(match.id)
    for move in server.winning_moves(match.id):
        match = client.move(match, move)
    return match


def let_time_pass(server):
    query(server.database, "UPDATE matches SET deadline = deadline - 3600")


def test_the_first_to_clear_wins_one_xp_intent_and_no_level(server, pair, refusal):
    ada, bo = pair
    waiting = ada.seek_race()
    assert (waiting.phase, waiting.board, ada.seek_race().id) == ("waiting", None, waiting.id)
    assert 0 < waiting.seconds_left <= 30
    with ThreadPoolExecutor() as pool:
        told = pool.submit(ada.wait, waiting)
        race = bo.seek_race()
        assert (told.result().phase, told.result().board, race.rival.name) == ("playing", race.board, "Ada")
    assert race.board.observation["tools"] == {"undos": 2, "hints": 1, "shuffles": 0}
    assert (win(server, bo, race).winner, ada.match(race.id).winner) == ("you", "rival")
    assert refusal(ada.move, race, "hint") == (409, "not-playing")
    assert [(each.me().wins, each.me().confirmed_level) for each in pair] == [([], 0), ([f"race {race.id}"], 0)]


def test_a_move_sent_twice_is_played_once_and_a_refused_one_costs_nothing(pair, refusal):
    ada, bo = pair
    race = begin(ada, bo)
    assert refusal(ada.move, race, "undo") == (422, "nothing-to-undo")
    assert refusal(ada.move, race, "jump") == (422, "bad-notation")
    once, twice = ada.move(race, "hint"), ada.move(race, " HINT")
    assert (once.board, read_advice(once.board).verdict, bo.match(race.id).board) == (twice.board, "win", race.board)
    assert refusal(ada.move, race, read_advice(once.board).move) == (409, "wrong-number")


def test_a_client_is_sent_its_observation_and_neither_the_seed_nor_the_rivals_moves(server, pair, refusal):
    ada, bo = pair
    ada.join_room(bo.host_room(level=200).code)
    ((match, options, seed),) = query(server.database, "SELECT id, options, seed FROM matches")
    before = ada.match(match)
    bo.move(before, server.winning_moves(match)[0])
    sent = httpx.get(f"{server.url}/v1/matches/{match}", headers={"Authorization": f"Bearer {ada.token}"})
    view = turnloom.load("eram", **json.loads(options)).start(seed).observe(0)
    assert (read_board(BoardMessage(**sent.json()["board"])), view.options.deal) == (view, "seed")
    assert sent.text.count("AR1_") == 2 * sum(tile.face is not None for tile in view.tiles) < 2 * view.left
    assert str(seed) not in sent.text
    assert refusal(server.player().match, match) == (404, "no-such-match")


def test_if_one_withdraws_the_other_plays_on_and_if_both_are_out_nobody_wins(server, pair):
    ada, bo = pair
    race = begin(ada, bo)
    assert (ada.withdraw(race).phase, win(server, bo, race).winner) == ("playing", "you")
    room = bo.join_room(ada.host_room(level=100).code)
    while room.status == "playing":
        room = bo.move(room, losing_move(read_board(room.board)))
    room = ada.withdraw(room)
    assert (room.phase, room.reason, room.winner, room.rival.status) == ("over", "both-out", None, "lost")


def test_the_servers_clock_ends_a_wait_a_code_and_a_room(server, pair, refusal):
    ada, bo = pair
    race, room = ada.seek_race(), bo.host_room()
    assert refusal(ada.join_room, room.code) == (409, "already-playing")
    let_time_pass(server)
    assert refusal(ada.join_room, room.code) == (404, "no-such-room")
    assert (ada.wait(race).reason, bo.match(room.id).reason) == ("no-opponent", "no-opponent")
    room = bo.join_room(ada.host_room(timer=1).code)
    ended = bo.wait(room)
    assert (ended.reason, ended.winner, refusal(ada.move, room, "hint")) == ("time-out", None, (409, "not-playing"))


def test_a_code_is_plain_to_read_ignores_case_and_admits_one_guest(server, pair, refusal):
    ada, bo = pair
    code = ada.host_room().code
    assert (len(code), set(code) <= set(CODE_LETTERS), set(CODE_LETTERS) & set("0O1IL5S8B2Z")) == (6, True, set())
    assert (refusal(ada.join_room, code), refusal(ada.host_room, 2)) == ((409, "own-room"), (409, "already-playing"))
    assert bo.join_room(f" {code[:3].lower()}-{code[3:]} ").id == bo.join_room(code).id
    assert refusal(server.player().join_room, code) == (404, "no-such-room")


@pytest.mark.slow
def test_a_restart_loses_no_room_and_codes_cannot_be_guessed_at_speed(kind, tmp_path, refusal):
    with (
        drills.new_database(kind, tmp_path) as database,
        drills.Server(database, tmp_path / "log", "--open=race,rooms", "--race-level=1", *drills.UNLIMITED) as server,
    ):
        ada, bo, cy = server.player(), server.player(), server.player()
        race, room = begin(ada, bo), cy.host_room()
        race = ada.move(race, server.winning_moves(race.id)[0])
        assert drills.kill_under_load(server, 32, 0.4)
        assert (ada.match(race.id).board, win(server, bo, race).winner) == (race.board, "you")
        assert ada.join_room(room.code).phase == "playing"
        guesses = [refusal(bo.join_room, "AAAAAA")[0] for _ in range(11)]
        assert guesses == [404] * 10 + [429]


def test_when_both_finish_at_once_exactly_one_wins(server):
    assert drills.finish_at_once(server, 12).total() == 12


@settings(max_examples=60)
@given(st.integers(1, 120), st.randoms(use_true_random=False))
def test_a_client_rebuilds_the_very_observation_that_the_server_holds(level, rng):
    state = turnloom.load("eram", level=level, deal="seed", undos=9, hints=1, shuffles=3).start(level)
    while state.turn and state.turn.number < 40:
        state = state.apply(rng.choice(state.view.actions[-rng.choice((3, 5, 99)) :]))
        assert (
            read_board(BoardMessage.model_validate_json(write_board(state.view, None).model_dump_json())) == state.view
        )
