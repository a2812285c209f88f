"""`sim play --web` in a real browser."""

import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def playing(browser, command, folder, **device):
    words = [sys.executable, "-m", "turnloom_sim", "play", "--web", *command.split()]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, cwd=folder) as process:
        try:
            with browser.new_context(reduced_motion="no-preference", **device) as context:
                page = Page(context.new_page(), process.stdout.readline().split()[2])
                yield page
                assert page.faults == []
        finally:
            process.terminate()


class Page:
    def __init__(self, page, url):
        self.page, self.url, self.faults, self.replies = page, url, [], []
        page.set_default_timeout(90_000)  # a bot may have to be compiled
        origin = url.rpartition("/")[0]
        page.on("pageerror", self.faults.append)
        page.on("request", lambda request: request.url.startswith(origin) or self.faults.append(request.url))
        page.on("response", self.replies.append)
        page.goto(url)

    def settle(self):
        self.page.wait_for_selector("#scene[aria-busy=false]")

    def tap(self, *parts):
        for part in parts:
            self.page.click(f'[data-tap="{part}"]')
            self.settle()

    def press(self, button):
        self.page.click(f'[data-press="{button}"]')
        self.settle()

    def shows(self, text):
        self.page.get_by_text(text).first.wait_for()

    def sent(self):
        return "".join(reply.text() for reply in self.replies)

    def play_tiles(self, moves):
        for move in moves:
            verb, *tiles = move.split()
            chosen = self.page.eval_on_selector_all("#scene .selected", "found => found.map(each => each.dataset.tile)")
            self.tap(*[f"tile {tile}" for tile in tiles if tile not in chosen], *["tray"] * (verb == "take"))
