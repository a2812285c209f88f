import sys
import time

import pexpect
from playwright.sync_api import expect

from drills import Server, certificate, query
from eram_tiles.venues import open_venue
from pages import playing


def test_the_page_syncs_and_offers_the_top_20_a_race_and_a_room(browser, server, tmp_path):
    bo = server.player("<img src=x>Bo")
    with playing(browser, f"eram --server {server.url}", tmp_path) as web:
        web.page.get_by_label("Name").fill("Ada")
        web.press("register")
        web.press("back")
        web.play_tiles(certificate(1))
        web.press("next")
        web.shows("Ada: level 1 is confirmed")
        web.press("online"), web.press("top")
        expect(web.page.locator("#dialog td")).to_have_text(["1", "Ada", "level 1", "you"])

        web.press("back"), web.press("online"), web.press("race")
        web.shows("Looking for a rival")
        query(server.database, "UPDATE matches SET seed = 4503599627370496")
        race = bo.seek_race()
        web.shows("<img src=x>Bo has 16 tiles to go")
        web.play_tiles(server.winning_moves(race.id))
        web.shows("You cleared the board first")
        assert "4503599627370496" not in web.sent()

        room = bo.host_room()
        web.press("leave"), web.press("online"), web.press("find-room")
        web.page.get_by_label("Its code").fill(room.code.lower())
        web.press("join")
        room = bo.wait(room)
        for move in server.winning_moves(room.id):
            room = bo.move(room, move)
        web.shows("Bo cleared the board first")


def test_the_campaign_goes_on_when_the_server_is_down_or_has_lost_the_account(tmp_path):
    with Server(f"sqlite:///{tmp_path}/db", tmp_path / "log", "--open=race") as server:
        venue = open_venue(None, server.url, "Ada")
        venue.press("race", {})
        server.kill()
        venue.press("leave", {})
        assert venue.scene().heading == "ERAM level 1"
        venue.close()
        query(server.database, "DELETE FROM players")
        server.start()
        venue = open_venue(None, server.url, None)
        assert any("no longer knows Ada" in venue.scene().status or time.sleep(0.05) for _ in range(400))
        venue.press("register", {"name": "Bo"})
        assert query(server.database, "SELECT name FROM players") == [("Bo",)]
        venue.close()


def test_the_terminal_tells_of_a_room_that_ended_while_it_waited_at_the_prompt(server):
    bo = server.player("Bo")
    child = pexpect.spawn(
        sys.executable,
        ["-m", "turnloom_sim", "play", "eram", "--server", server.url, "--name", "Ada"],
        encoding="utf-8",
    )
    for typed in ("online", "new-room", "", ""):
        child.expect(r"(>|hour\]:) $")
        child.sendline(typed)
    child.expect(r"Room code: (\w{6})")
    room = bo.join_room(child.match[1])
    child.expect_exact("16 tiles to go")
    for move in server.winning_moves(room.id):
        room = bo.move(room, move)
    for _ in range(100):
        child.sendline("99")
        if child.expect_exact(["Not played", "Bo cleared the board first"]):
            break
    assert "Bo cleared" in child.after
    child.close(force=True)
