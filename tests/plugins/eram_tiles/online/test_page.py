import asyncio
import ssl
import sys
import time
from contextlib import closing, suppress

import pexpect
import pytest
import trustme
from playwright.sync_api import expect

from drills import Server, certificate, query
from eram_tiles.online.client import Client, Unreachable
from eram_tiles.progress import Profile
from eram_tiles.venues import open_venue
from pages import PHONE, playing
from profiles import clear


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
        web.shows("now hold 2 XP intents")
        assert "4503599627370496" not in web.sent()

        room = bo.host_room()
        web.press("leave"), web.press("online"), web.press("find-room")
        web.page.get_by_label("Its code").fill(room.code.lower())
        web.press("join")
        room = bo.wait(room)
        for move in server.winning_moves(room.id):
            room = bo.move(room, move)
        web.shows("Bo cleared the board first")


@pytest.mark.slow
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


def soon(condition):
    return any(condition() or time.sleep(0.05) for _ in range(400))


def test_no_second_tap_hides_cancels_or_blocks(browser, server, tmp_path):
    bo = server.player("Bo")
    with playing(browser, f"eram --server {server.url} --name Ada", tmp_path, **PHONE) as web:
        web.press("online")
        web.double_tap("[data-press=top]")
        web.shows("Hide me")
        web.press("back"), web.press("online")
        web.double_tap("[data-press=race]")
        web.shows("Looking for a rival")
        race = bo.seek_race()
        web.press("withdraw")
        web.shows("Your rival plays on")
        for move in server.winning_moves(race.id):
            race = bo.move(race, move)
        web.shows("Bo cleared the board first")
        web.double_tap("[data-press^=block]")
        web.shows("Block this player?")
        assert query(server.database, "SELECT * FROM blocks") == []
        web.press(f"really-block {bo.me().id}")
        assert len(query(server.database, "SELECT * FROM blocks")) == 1


@pytest.mark.slow
def test_a_withdrawal_and_a_result_outlast_a_stopped_server_and_a_restart(tmp_path):
    with Server(f"sqlite:///{tmp_path}/db", tmp_path / "log", "--open=rooms", "--race-level=1") as server:
        venue, bo = open_venue(None, server.url, "Ada"), server.player("Bo")
        venue.press("join", {"code": (room := bo.host_room()).code})
        server.kill()
        venue.press("leave", {}), venue.press("online", {})
        assert "will be told when it is back" in venue.scene().dialog.lines[0]
        assert "Errno" not in venue.scene().dialog.lines[0]
        server.start()
        assert soon(lambda: venue.scene().dialog.lines == ["Ada: no level is confirmed."])
        assert bo.withdraw(room).rival.status == "withdrawn"

        venue.press("host", {"timer": "none"})
        room = bo.join_room(venue.scene().dialog.title.split()[-1])
        assert soon(lambda: venue.scene().status.startswith("Bo has"))
        venue.close()
        for move in server.winning_moves(room.id):
            room = bo.move(room, move)
        server.kill()
        venue = open_venue(None, server.url, None)
        server.start()
        assert soon(lambda: venue.scene().dialog and venue.scene().dialog.lines == ["Bo cleared the board first."])
        venue.close()


def test_syncing_through_a_tls_proxy(strict, sim, tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)

    async def relay(reader, writer):
        with closing(writer), suppress(OSError):
            while data := await reader.read(2**16):
                writer.write(data)

    async def proxy(reader, writer):
        behind = await asyncio.open_connection("127.0.0.1", strict.port)
        await asyncio.gather(relay(reader, behind[1]), relay(behind[0], writer))

    async def run():
        async with await asyncio.start_server(proxy, "127.0.0.1", 0, ssl=tls) as listener:
            url = f"https://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
            with pytest.raises(Unreachable, match="certificate verify failed"):
                await asyncio.to_thread(Client(url, patience=0.5).modes)
            authority.cert_pem.write_to_path(tmp_path / "ca.pem")
            monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
            return await asyncio.to_thread(sim, f"eram sync --server {url} --name Ada")

    with Profile() as profile:
        clear(profile)
        assert asyncio.run(run()).status == 0
        assert [account.confirmed_level for account in profile.outbox.accounts.values()] == [1]
