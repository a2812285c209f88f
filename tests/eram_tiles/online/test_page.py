from playwright.sync_api import expect

from drills import certificate, query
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
        web.shows("<img src=x>Bo has 16 tiles left")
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
