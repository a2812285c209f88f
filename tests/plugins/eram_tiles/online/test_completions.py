import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

import drills
import turnloom
from drills import certificate, completion, query
from eram_tiles.online.client import Client


def edited(level=1, **changes):
    return json.dumps(json.loads(completion(level)) | changes)


def test_levels_are_confirmed_in_order_and_sending_twice_is_harmless(server, refusal):
    ada = server.player()
    assert refusal(ada.complete, completion(2)) == (409, "skipped-level")
    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(ada.complete, [completion(1, ("hint",), hints=1)] * 12)) == {1}
    assert [ada.complete(completion(level)) for level in (2, 1, 2, 3)] == [2, 2, 2, 3]
    assert query(server.database, "SELECT level, hints FROM players") == [(3, 1)]
    assert all(
        turnloom.resume(line).outcome.winners for (line,) in query(server.database, "SELECT record FROM completions")
    )


UNTRUE = {
    "pinned-setup": edited(setup=turnloom.load("eram").start().deal.setup),
    "wrong-options": completion(1, blocking="classic"),
    "wrong-options ": completion(1, deal="seed"),
    "wrong-options  ": completion(1, tray="pairs"),
    "bad-options": completion(1, speed=2),
    "not-cleared": edited(moves=certificate(1)[:-1]),
    "not-cleared ": edited(moves=[], forfeit={"player": 0, "cause": "x"}),
    "wrong-outcome": edited(moves=certificate(1)[:-1], outcome={"reason": "cleared"}),
    "wrong-outcome ": edited(outcome={"scores": [7]}),
    "wrong-digest": edited(digest="0" * 32),
    "no-such-tile": edited(moves=["take 999"]),
    "game-over": edited(moves=certificate(1) * 2),
    "no-tool-left": completion(1, ("hint",)),
    "too-many-tools": completion(1, undos=4),
    "too-many-moves": edited(moves=["hint"] * 2001),
    "unknown-game": edited(game="master"),
    "unknown-rules": edited(rules=2),
    "bad-record": edited(seed=1.5),
    "bad-record ": edited(moves="here").replace('"here"', "[" * 1000 + "]" * 1000),
    "bad-json": "[" * 60_000,
}


def test_nothing_in_a_completion_is_trusted(server, refusal):
    ada = server.player()
    assert [refusal(ada.complete, record) for record in UNTRUE.values()] == [(422, key.strip()) for key in UNTRUE]
    assert refusal(ada.complete, " " * 70_000) == (413, "too-large")
    assert refusal(Client(server.url, "guess").complete, completion(1)) == (401, "unknown-token")
    assert ada.me().confirmed_level == 0


def test_a_record_as_people_save_it_is_the_same_record(server):
    typed = edited(
        game=" ERAM", moves=[f" {move.upper()} " for move in ("hint", *certificate(1))], options={"hints": 1}
    )
    assert server.player().complete("\ufeff" + typed.replace(", ", ",\r\n") + "\r\n") == 1
    assert query(server.database, "SELECT hints FROM players") == [(1,)]


@pytest.mark.parametrize("path", ["/v1/completions", "/v1/pack/completions"])
def test_the_description_has_all_that_a_win_with_a_hint_needs(path, server):
    operation = httpx.get(f"{server.url}/openapi.json").json()["paths"][path]["post"]
    described = operation["requestBody"]["content"]["application/json"]["schema"]["properties"]
    record = turnloom.record(turnloom.load("eram", hints=1).start())
    assert set(described["options"]["properties"]) == set(record.options)
    assert ("seed" in described, set(operation["responses"])) == (True, {"200", "4XX", "503"})


def test_tools_are_counted_over_all_completions(server, refusal):
    ada = server.player()
    for level in (1, 2, 3, 4):
        ada.complete(completion(level, ("hint",) * (level < 4), hints=3))
    assert refusal(ada.complete, completion(5, ("hint",), hints=1)) == (422, "too-many-tools")
    ada.complete(completion(5))
    assert ada.complete(completion(6, ("hint",), hints=1)) == 6


@pytest.mark.slow
def test_wins_are_confirmed_at_once_and_the_pace_holds_back_only_the_rank(kind, tmp_path):
    def ranks():
        return [(each.name, each.level) for each in ada.top()]

    with (
        drills.new_database(kind, tmp_path) as database,
        drills.Server(database, tmp_path / "log", "--open=top") as server,
    ):
        ada, bo = server.player("Ada"), server.player("Bo")
        assert [ada.complete(completion(level)) for level in range(1, 81)] == list(range(1, 81))
        for level in range(1, 71):
            bo.complete(completion(level))
        query(database, "UPDATE players SET registered_at = registered_at - 3600 WHERE name = 'Bo'")
        assert ranks() == [("Bo", 70), ("Ada", pytest.approx(63, abs=2))]
        query(database, "UPDATE players SET registered_at = registered_at - 3600")
        assert ranks() == [("Ada", 80), ("Bo", 70)]


def test_requests_past_the_rate_are_refused_for_that_account_only(strict):
    ada, bo = strict.player(), strict.player()
    with httpx.Client(base_url=strict.url, headers={"Authorization": f"Bearer {ada.token}"}) as http:
        replies = [http.get("/v1/me") for _ in range(101)]  # a window may end on the way
    refused = next(reply for reply in replies if reply.status_code != 200)
    assert (refused.status_code, refused.json()["reason"]) == (429, "too-many-requests")
    assert 1 <= int(refused.headers["Retry-After"]) <= 60
    assert bo.me().confirmed_level == 0


def test_the_online_modes_are_closed_by_default(strict, refusal):
    ada = strict.player()
    calls = (ada.top, ada.seek_race, ada.host_room, lambda: ada.join_room("AAAAAA"))
    assert (ada.modes(), {refusal(call) for call in calls}) == ([], {(403, "closed")})
