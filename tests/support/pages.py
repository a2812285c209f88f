"""`sim play --web` in a real browser."""

import subprocess
import sys
from contextlib import contextmanager

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}

_TAP_AGAIN = """() => {
  window.tappedAgain = false;
  addEventListener("click", ({ clientX, clientY }) => setTimeout(() => {
    const under = document.elementFromPoint(clientX, clientY);
    under.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 1, clientX, clientY }));
    window.tappedAgain = true;
  }, 160), { once: true });
}"""


@contextmanager
def serving(command, folder):
    words = [sys.executable, "-m", "turnloom_sim", "play", "--web", *command.split()]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, cwd=folder) as process:
        try:
            yield process.stdout.readline().split()[2]
        finally:
            process.terminate()


@contextmanager
def playing(browser, command, folder, **device):
    with serving(command, folder) as url, browser.new_context(reduced_motion="no-preference", **device) as context:
        page = Page(context.new_page(), url)
        yield page
        assert page.faults == []


class Page:
    def __init__(self, page, url):
        self.page, self.url, self.faults, self.replies = page, url, [], []
        page.set_default_timeout(90_000)  # a bot may have to be compiled
        origin = "/".join(url.split("/")[:3])
        page.on("pageerror", self.faults.append)
        page.on("request", lambda request: request.url.startswith((origin, "data:")) or self.faults.append(request.url))
        page.on("response", self.replies.append)
        page.goto(url)

    def settle(self):
        self.page.wait_for_selector("#scene[aria-busy=false]")

    def tap(self, *parts):
        for part in parts:
            self.page.click(f'[data-tap="{part}"]')
            self.settle()

    def double_tap(self, selector):
        """The page makes the second tap itself, 160 ms after the first, so that a busy machine cannot delay it."""
        self.page.evaluate(_TAP_AGAIN)
        self.page.click(selector)
        self.page.wait_for_function("() => tappedAgain")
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
