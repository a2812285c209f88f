import json

from drills import completion, query


def reach(client, level):
    for each in range(1, level + 1):
        client.complete(completion(each))
    return client


def test_the_top_20_ranks_by_level_and_then_by_who_came_first(server):
    players = [reach(server.player(f"p{number}"), 1 + (number == 21)) for number in range(22)]
    top = server.player("unranked").top()
    assert [(each.rank, each.name, each.level) for each in top[:3]] == [(1, "p21", 2), (2, "p0", 1), (3, "p1", 1)]
    players[21].hide()
    assert [each.name for each in players[0].top()] == [f"p{number}" for number in range(20)]


def test_a_block_works_both_ways_in_the_ranking_in_matchmaking_and_in_rooms(server, refusal):
    ada, bo, cy = (reach(server.player(name), 1) for name in ("Ada", "Bo", "Cy"))
    ada.block(bo.me().id), ada.block(bo.me().id)
    assert [[each.name for each in one.top()] for one in (ada, bo)] == [["Ada", "Cy"], ["Bo", "Cy"]]
    for host, guest in ((ada, bo), (bo, ada)):
        races = host.seek_race(), guest.seek_race()
        assert [race.phase for race in races] == ["waiting"] * 2
        host.withdraw(races[0]), guest.withdraw(races[1])
        room = host.host_room()
        assert refusal(guest.join_room, room.code) == (404, "no-such-room")
        host.withdraw(room)
    ada.block(bo.me().id, False)
    assert (len(bo.top()), ada.me().blocked) == (3, [])
    assert refusal(cy.block, "0" * 16) == (404, "no-such-player")


def test_a_deleted_account_leaves_nothing_and_its_rival_plays_on(server, refusal):
    ada, bo = reach(server.player("Ada"), 2), server.player("Bo")
    ada.seek_race()
    race = bo.seek_race()
    bo.block(ada.me().id)
    ada.delete_account()
    race = bo.match(race.id)
    assert (race.phase, race.rival.status, race.rival.name, bo.top()) == ("playing", "withdrawn", None, [])
    assert refusal(ada.me) == (401, "unknown-token")
    assert [query(server.database, f"SELECT * FROM {table}") for table in ("completions", "blocks")] == [[], []]


def test_names_in_any_script_stay_text(server, refusal):
    names = [
        "张伟",
        "ᠲᠤᠶᠠᠭ\u180eᠠ",
        "Ἀριάδνη",
        "می\u200cروم",
        "👩\u200d🚀",
        "<b>x</b>",
        "'); DROP TABLE players;--",
        "=1+1",
        "[red]x",
    ]
    clients = [reach(server.player(name), 1) for name in names]
    assert [each.name for each in clients[0].top()] == names
    assert server.player(" Zoe\u0308 \t B ").me().name == "Zoë B"
    for name in ("", "  ", "x" * 41, "a\0", "\x1b[2J", "a\u202eb", "\u200d", "\u3164", "\uffff"):
        assert refusal(server.player, name) == (422, "bad-request")


def test_tokens_are_stored_hashed_and_the_log_is_json_without_them(server):
    ada = reach(server.player(), 1)
    log = server.log.read_text()
    assert ada.token not in repr(query(server.database, "SELECT * FROM players")) + log
    lines = [json.loads(line) for line in log.splitlines() if "compiling the rules" not in line]
    assert {"route": "complete", "status": 200, "player": ada.me().id}.items() <= lines[-1].items()
