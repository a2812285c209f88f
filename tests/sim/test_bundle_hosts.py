"""A bundle on the hosts that people use, and its saves as it moves from one address to another."""

import gzip
import json
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from bundles import served
from nginx import running_nginx
from pages import Page
from paths import DATA, NODE_MODULES
from turnloom_sim.bundles.inside import App

PYODIDE = NODE_MODULES / "pyodide"
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not PYODIDE.exists(), reason="the bundle is untested: run make test-all"),
]

ASKED = "Player 2 (casual) asked"
OLD_SAVES = json.loads(gzip.decompress((DATA / "bundle-saves-format-1.json.gz").read_bytes()))
"""The IndexedDB that release 0.2.0 left after play at three paths, in this order.

/html/1 is ERAM and /html/2 a pack, each with level 1 cleared. /html/3 is Break the Code, after a move each.
"""
RESTORE = """async (stores) => {
  for (const [name, { version, files }] of Object.entries(stores)) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      const table = opening.result.createObjectStore("FILE_DATA");
      table.createIndex("timestamp", "timestamp");
      for (const [path, { timestamp, mode, contents }] of Object.entries(files)) {
        table.put({ timestamp: new Date(timestamp), mode, contents: new Uint8Array(contents) }, path);
      }
    };
    await new Promise((resolve) => (opening.onsuccess = resolve));
    opening.result.close();
  }
}"""


def bundle(game, folder, *options):
    command = [sys.executable, "-m", "turnloom_sim", "bundle", game, folder, "--pyodide", PYODIDE, *options]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


@pytest.fixture(scope="module")
def btc(tmp_path_factory):
    bundle("btc", folder := tmp_path_factory.mktemp("btc"))
    return folder


@contextmanager
def nginx(site, folder, rules):
    with running_nginx(folder, f"root {site}; {rules}") as port:
        yield f"http://127.0.0.1:{port}/"


def play_a_move(page):
    page.click("[data-press=start]")
    page.wait_for_selector("#scene[aria-busy=false]")
    page.locator("[data-tap^=ask]").first.click()
    page.get_by_text(ASKED).first.wait_for()


@pytest.mark.lengthy
def test_it_starts_on_a_host_that_has_no_media_type_for_mjs_or_wasm(btc, browser, tmp_path):
    """Stock nginx lacks the first, and before version 1.21 it lacked both."""
    with nginx(btc, tmp_path, "types { text/html html; application/javascript js; }") as url:
        with browser.new_context() as context:
            web = Page(context.new_page(), url)
            play_a_move(web.page)
        assert web.faults == []


def test_it_opens_again_offline_where_index_html_is_redirected(btc, browser, tmp_path):
    types = "types { text/html html; text/javascript js mjs; application/wasm wasm; }"
    with browser.new_context() as context:
        with nginx(btc, tmp_path, f"{types} if ($request_uri = /index.html) {{ return 308 /; }}") as url:
            web = Page(context.new_page(), url)
            web.page.evaluate("navigator.serviceWorker.ready.then(() => true)")
        web.page.reload()
        web.shows("New game")


@pytest.mark.lengthy
def test_it_plays_in_a_frame_whose_storage_is_blocked_and_says_so(btc, browser, tmp_path):
    profile = tmp_path / "profile"
    (profile / "Default").mkdir(parents=True)
    (profile / "Default/Preferences").write_text('{"profile": {"cookie_controls_mode": 1}}')  # no third-party cookies
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    with served(btc) as game, served(tmp_path) as portal:
        (tmp_path / "index.html").write_text(f'<iframe src="{game}" width="900" height="700"></iframe>')
        with browser.browser_type.launch_persistent_context(profile, executable_path=chromium) as context:
            web = Page(context.new_page(), portal.replace("127.0.0.1", "localhost"))
            frame = web.page.frames[1]
            play_a_move(frame)
            assert frame.get_by_text("cannot save").is_visible()


@pytest.mark.lengthy
def test_progress_follows_a_game_to_a_new_path_and_no_namesake_gets_it(btc, browser, tmp_path):
    for upload in ("1", "2"):
        (tmp_path / upload).symlink_to(btc)
    with served(tmp_path) as url, browser.new_context() as context:
        context.add_init_script("navigator.storage.persist = async () => (window.askedToKeep = true)")
        web = Page(context.new_page(), f"{url}/1/index.html")
        play_a_move(web.page)
        assert not web.page.get_by_text("cannot save").is_visible()
        kept = web.page.evaluate("window.askedToKeep")
        web.page.goto(f"{url}/2/index.html")
        web.shows(ASKED)
        assert kept
        bundle("btc", tmp_path / "3", "--id", "another author's")
        namesake = Page(context.new_page(), f"{url}/3/index.html")
        namesake.shows("New game")
        assert not namesake.page.get_by_text(ASKED).count()
        names = web.page.evaluate("indexedDB.databases().then((all) => all.map(({ name }) => name).sort())")
        assert names == ["/turnloom/btc::", "/turnloom/btc::another%20author%27s"]  # later releases must find these


def test_a_save_from_release_0_2_0_opens_at_a_new_path(browser, tmp_path):
    bundle("eram", tmp_path / "html/4")
    with served(tmp_path) as url, browser.new_context() as context:
        web = Page(context.new_page(), url)
        web.page.evaluate(RESTORE, OLD_SAVES)
        web.page.goto(f"{url}/html/4/index.html")
        web.shows("ERAM level 2")


@pytest.mark.parametrize(
    ("game", "lock", "progress"),
    [("btc", None, ASKED), ("eram", None, "ERAM level 2"), ("eram", "pack-format-1.lock", "pack level 2")],
)
@pytest.mark.parametrize("order", [1, -1])
def test_each_game_picks_its_own_save_among_those_of_release_0_2_0(tmp_path, game, lock, progress, order):
    for store in OLD_SAVES.values():
        for name, file in store["files"].items():
            (path := tmp_path / name.lstrip("/")).parent.mkdir(parents=True)
            path.write_bytes(bytes(file["contents"]))
    (tmp_path / "bundle.json").write_text(json.dumps({"game": game, "pack": lock and "pack"}))
    if lock:
        shutil.copy(DATA / lock, tmp_path / "pack.lock")
    stores = [str(tmp_path / name.lstrip("/")) for name in OLD_SAVES][::order]
    html = json.loads(App(str(tmp_path), str(tmp_path / "new"), *stores).answer("null"))["html"]
    assert progress in html
