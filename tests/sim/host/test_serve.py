import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from random import Random

import httpx
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from attrs import evolve
from pydantic import TypeAdapter

import drills
import hosting
import turnloom
from hosting import Host, said
from pages import PHONE, Page
from paths import DATA, NODE_MODULES, ROOT
from turnloom import HostedGame
from turnloom.kit.json_types import observation_type
from turnloom_sim.host.drafts import SeatSession
from turnloom_sim.host.messages import View, view_of
from turnloom_sim.host.store import Store
from turnloom_sim.host.tables import Database, metadata
from turnloom_sim.host.venues import SeatVenue

ORIGIN = "https://game.test"


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def host(request, tmp_path_factory):
    if request.param == "postgresql" and not drills.POSTGRES:
        pytest.skip("PostgreSQL is untested: set TURNLOOM_POSTGRES to a server's URL")
    folder, workers = tmp_path_factory.mktemp("host"), 1 + (request.param == "postgresql")
    options = "--rate=1000000", f"--workers={workers}", f"--allow-origin={ORIGIN.upper()}:443/"
    with drills.new_database(request.param, folder) as database, Host(database, folder / "log", *options) as made:
        yield made


def test_a_link_plays_its_own_seat_and_no_other(host):
    *seats, watcher = host.create("btc", options={"players": 3})
    views = [host.call("GET", "btc/view", token).json() for token in (*seats, watcher)]
    assert [(view["seat"], len(view["observation"]["tiles"])) for view in views] == [(0, 5), (1, 5), (2, 5), (None, 0)]
    move = {"number": 0, "move": views[0]["moves"][0]}
    assert said(host.call("POST", "btc/moves", seats[1], move)) == (409, "not-your-turn")
    assert said(host.call("POST", "btc/moves", watcher, move)) == (403, "spectator")
    assert said(host.call("POST", "btc/moves", seats[0][:-1], move)) == (401, "unknown-link")
    assert said(host.call("POST", "duel/moves", seats[0], move)) == (404, "wrong-game")
    assert said(host.call("POST", "btc/moves", seats[0], move | {"move": "?"})) == (422, "bad-notation")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(host.call, "GET", "btc/view?after=0", watcher)
        sent = list(pool.map(lambda _: host.call("POST", "btc/moves", seats[0], move).json()["version"], range(4)))
    assert (sent, waiting.result().json()["version"]) == ([1] * 4, 1)
    assert said(host.call("GET", "btc/record", seats[0])) == (409, "not-over")
    left = host.call("POST", "btc/resignation", seats[2]).json()
    assert (left["seats"][2], left["departures"]) == ("best", [{"player": 2, "cause": "resigned", "number": 1}])
    assert said(host.call("POST", "btc/moves", seats[2], move)) == (409, "left-game")
    first, second, watcher = host.create("connect_four")
    move = {"number": 0, "move": host.call("GET", "connect_four/view", first).json()["moves"][0]}
    host.call("POST", "connect_four/moves", first, move)
    assert host.call("POST", "connect_four/resignation", second).json()["observation"]["outcome"]["winners"] == [0]
    assert turnloom.verify(host.call("GET", "connect_four/record", watcher).text).moves == (move["move"],)
    kept = host.log.read_text() + str(drills.query(host.database, "SELECT * FROM hosted_links"))
    assert not any(token in kept for token in seats)


def test_a_client_chooses_neither_code_nor_seed(host):
    for new in ({"seats": ["os:getcwd"]}, {"seats": ["ismcts,seconds=999"]}, {"seed": 1}, {"seconds": -1}):
        assert host.call("POST", "duel", body=new).status_code == 422


def test_bots_move_and_clocks_run_out_unasked(host):
    token, _ = host.create("connect_four", seats=["human", "random"], seconds=0.3)
    view = host.call("GET", "connect_four/view", token).json()
    view = host.call("POST", "connect_four/moves", token, {"number": 0, "move": view["moves"][0]}).json()
    while view["observation"]["turn"]:
        view = host.call("GET", f"connect_four/view?after={view['version']}", token).json()
    assert (len(view["observation"]["history"]), view["forfeit"]["player"], view["seconds_left"][0]) == (2, 0, 0)


def test_only_an_allowed_origin_may_call(host):
    def allowed(origin):
        asked = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        return httpx.options(f"{host.url}/v1/games/duel", headers=asked).headers.get("Access-Control-Allow-Origin")

    assert (allowed(ORIGIN), allowed("https://other.test")) == (ORIGIN, None)
    long = httpx.post(f"{host.url}/v1/games/duel", json={"seats": ["x" * 70_000]}, headers={"Origin": ORIGIN})
    assert (said(long), long.headers["Access-Control-Allow-Origin"]) == ((413, "too-large"), ORIGIN)
    assert httpx.post(f"{host.url}/play/duel", content='{"press": "create"}').status_code == 415


def test_the_schema_is_as_the_code_sees_it(host):
    with Database(host.database).reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "hosted_version"})
        assert compare_metadata(context, metadata) == []


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_game_still_opens(version, tmp_path):
    shutil.copy(DATA / f"games-format-{version}.db", tmp_path / "db")
    (database := Database(f"sqlite:///{tmp_path}/db")).migrate()
    store = Store(database, 1)
    (hosted,) = store.read_all([(place := store.place("the-second-seat")).game])
    assert (place.seat, hosted.version, hosted.clock.left, hosted.marks["1"]["crossed"]) == (1, 1, (600, 600), [3])
    assert hosted.seconds_left() == pytest.approx((600, 600), abs=1)  # the server has been down ever since


def test_limits(fresh):
    with fresh("--max-games=2", "--rate=5") as host:
        (first, *_), _ = host.create("duel"), host.create("duel")
        assert said(host.call("POST", "duel", body={})) == (429, "too-many-games")
        assert host.call("POST", "duel", body={"options": {"x": "x" * 70_000}}).status_code == 413
        host.call("POST", "duel/resignation", first)
        host.create("duel")
        assert [host.call("GET", "duel/view", first).status_code for _ in range(5)] == [200] * 4 + [429]


@pytest.mark.slow
def test_a_kill_loses_no_move_and_doubles_none(fresh):
    with fresh("--rate=1000000") as host:
        assert hosting.kill_under_load(host, 2, 32) > 64


@pytest.mark.parametrize(
    ("name", "options"), [("eram", {"level": 90}), ("master", {}), ("duel", {}), ("btc", {"players": 4}), ("leduc", {})]
)
def test_each_link_is_sent_the_same_typed_bytes_whatever_the_secrets_are(name, options):
    game, rng = turnloom.load(name, **options), Random(1)
    hosted, model = HostedGame.start(game, ["human"] * game.players, 3), TypeAdapter(View[observation_type(game)])

    def sent(hosted, seat):
        return json.dumps(view_of(hosted, seat, None)), SeatSession(SeatVenue(hosted, seat, None), None, None).answer(
            None
        )

    while hosted.turn and hosted.version < 8:
        for seat in range(game.players):
            other = evolve(hosted, state=hosted.observe(seat).sample(rng))
            assert (sent(other, seat), sent(other, None)) == (sent(hosted, seat), sent(hosted, None))
        for text, _ in (sent(hosted, 0), sent(hosted, None)):
            assert model.dump_python(model.validate_json(text, strict=True)) == json.loads(text)
        hosted = hosted.play(hosted.turn.player, hosted.version, hosted.observe(hosted.turn.player).actions[0])


@pytest.mark.slow
def test_the_example_client_has_types_and_plays(fresh, tmp_path):
    if not NODE_MODULES.exists():
        pytest.skip("the client is untested: run make test-all")
    shutil.copy(ROOT / "examples/client.mjs", tmp_path)

    def run(*words):
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    with fresh() as host:
        run(NODE_MODULES / ".bin/openapi-typescript", f"{host.url}/openapi.json", "-o", "api.d.ts")
        checks = f"--noEmit --allowJs --strict --skipLibCheck --module nodenext --typeRoots {NODE_MODULES}/@types"
        run(NODE_MODULES / ".bin/tsc", *checks.split(), "--types", "node", "client.mjs")
        assert "The end: " in run("node", "client.mjs", host.url)


def test_four_people_play_in_four_browsers_across_a_restart(browser, fresh):
    with fresh() as host:
        lobby = Page(browser.new_page(**PHONE), f"{host.url}/")
        lobby.page.get_by_text("Break the Code").click()
        lobby.page.locator("[name=players][value='4']").check()
        lobby.press("create")
        *urls, watching = [link.get_attribute("href") for link in lobby.page.locator("#dialog td a").all()]
        phones = [Page(browser.new_page(**PHONE), url) for url in urls]
        watcher = Page(browser.new_page(), watching)
        for number, phone in enumerate(phones):
            phone.shows("Your move")
            if number == 2:
                phone.tap("tile 0", "tile 19")
                crossed = phone.page.locator(".crossed").count()
                host.kill()
                phone.shows("The server does not answer")
                host.start()
                phone.page.wait_for_selector("#notice", state="hidden")
                assert phone.page.locator(".crossed").count() == crossed
            phone.tap(phone.page.locator("[data-tap^=ask]").first.get_attribute("data-tap"))
        ((saved,),) = drills.query(host.database, "SELECT saved FROM hosted_games")
        phones[0].shows("Your move")
        phones[0].tap("box 0", *[f"tile {tile}" for tile in turnloom.resume(saved).layout.centre], "guess")
        for phone in phones[1:]:
            phone.shows("Your move")
            phone.tap("pass")
        phones[0].shows("You win")
        watcher.shows("Player 1 wins")
        assert watcher.page.locator(".btc-tile.back").count() == 20
        for each in (lobby, watcher, *phones):
            assert each.faults == []
            each.page.context.close()
