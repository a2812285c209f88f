"""`sim bundle` in Chromium. The tests use its web server."""

import shutil
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from drills import certificate
from timing import Rows, all_cores, sim

_PYODIDE = Path(__file__).parents[1] / "tests/node_modules/pyodide"
_TIME_TAPS = """() => {
  const send = ask;
  window.waits = [];
  window.ask = async (request) => {
    const began = performance.now(), reply = await send(request);
    if (request?.tap) waits.push(performance.now() - began);
    return reply;
  };
}"""


@contextmanager
def served(folder: Path) -> Iterator[str]:
    command = [sys.executable, "-u", "-m", "http.server", "--bind", "127.0.0.1", "-d", folder, "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f"http://127.0.0.1:{server.stdout.readline().split()[5]}"
        finally:
            server.terminate()


def bundle_in_chromium(folder: Path, peers: Namespace) -> Rows:
    sim("bundle eram", folder / "site", "--pyodide", _PYODIDE)
    yield "the ERAM bundle", f"{sum(path.stat().st_size for path in (folder / 'site').rglob('*')) / 1e6:.1f} MB"
    with all_cores(), served(folder / "site") as url, sync_playwright() as playwright:
        page, starts = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(), []
        for _ in range(4):
            began = time.perf_counter()
            page.goto(url)
            page.wait_for_selector(".eram-tile")
            starts.append(time.perf_counter() - began)
            page.evaluate("navigator.serviceWorker.ready.then(() => true)")
        yield "a board on screen: at first; from the cache", f"{starts[0]:.1f} s; {median(starts[1:]):.1f} s"
        page.evaluate(_TIME_TAPS)
        for level in range(1, 6):
            for _, *tiles in map(str.split, certificate(level)):
                for tile in [tile for tile in tiles if not page.locator(f'.selected[data-tile="{tile}"]').count()]:
                    page.click(f'[data-tap="tile {tile}"]')
                    page.wait_for_selector("#scene[aria-busy=false]")
            page.click("#dialog [type=submit]")
            page.wait_for_selector(f"h1:text('level {level + 1}')")
        waits = page.evaluate("waits")
        yield f"{len(waits)} taps, each answered and saved", f"median {median(waits):.0f} ms, worst {max(waits):.0f} ms"


DRILLS = (bundle_in_chromium,)
