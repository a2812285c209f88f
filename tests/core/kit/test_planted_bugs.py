"""Each kind of mistake that an author makes is planted in a sound game, and the contracts must name it."""

import pytest

from installing import BY_HAND, BY_NUMBERS, install
from turnloom.kit.contracts import Breach, check_game

SEEN = "self.history, self.turn, self.outcome)"
FIELD = "    outcome: Outcome | None\n\n    @property\n    def actions"
HOOK = "@turnloom.hookimpl\n"
ENCODING = """
class Encoding:
    def __init__(self, game):
        import numpy
        self.np, self.highest, self.actions = numpy, numpy.ones(16, "int8"), 16
    def encode(self, view): return self.np.array([card in view.hand for card in range(16)], "int8")
    def mask(self, view): return self.np.array([Play(card) in view.actions for card in range(16)], "int8")
    def decode(self, view, number): return Play(number)
"""


def leaking(value):
    extra = FIELD.replace("None\n", "None\n    extra: object = __import__('attrs').field(eq=False)\n")
    return [(FIELD, extra), (SEEN, f"{SEEN[:-1]}, {value})")]


def offering(hook, offers, more=""):
    return [(HOOK, f"{more}\n{HOOK}def turnloom_{hook}(game): return {offers}\n{HOOK}")]


def encoded(old="", new=""):
    return offering("features", {"encoding": "tricks:Encoding"}, ENCODING.replace(old, new))


HAND_WRITTEN = [
    ("offers: cannot load the bot", offering("bots", {"careful": "tricks:Carefull"})),
    ("offers: unknown feature", offering("features", {"encodng": "tricks:Play"})),
    ("determinism: one seed", [("self.name, seed)", "self.name, Random().random())")]),
    ("determinism: another process", [("self.name, seed)", "self.name, hash(str(seed)))")]),
    ("determinism: another process", [('{"taker": player', '{"die": hash(str(action)) % 6, "taker": player')]),
    (
        "determinism: another process",
        [("Play(card) for card in self.hand]", "Play(int(c)) for c in set(map(str, self.hand))]")],
    ),
    ("immutability", [("return evolve(self, h", "object.__setattr__(self, 'history', ()); return evolve(self, h")]),
    ("notation", [("Play(int(found[1]))", "Play(int(found[1][0]))")]),
    ("notation: TypeError", [("if not found:", "if False:")]),
    ("actions: .* is accepted", [("if action not in self.observe(player).actions", "if False")]),
    ("actions: after the end", [('IllegalAction("game-over"', 'IllegalAction("done"')]),
    ("actions: seat . has actions", [(" and self.turn.player == self.player", "")]),
    (
        "actions: an action is listed twice",
        [("Play(card) for card in self.hand]", "Play(card) for card in self.hand * 2]")],
    ),
    ("actions: seat .'s view has another", [(SEEN, "self.history, self.turn, None)")]),
    (
        "records: the deal's setup",
        [("[list(hand) for hand in self.hands]", "[list(hand) for hand in self.hands[::-1]]")],
    ),
    ("records: two different deals", [("turnloom.checksum(self.setup)", '"0"')]),
    ("records: KeyError", [("turnloom.from_data(setup, Setup).hands", 'setup["hands"]')]),
    ("sample: a sample draws on", [("rng.sample(unseen,", "Random().sample(unseen,")]),
    ("sample: seat .'s samples are all alike", [("rng.sample(unseen,", "Random(0).sample(unseen,")]),
    ("sample: seat . can tell", [("self.hand if seat == self.player else theirs", "theirs")]),
    ("sample: SetupError", [("not in (*self.hand, *played[0]", "not in (*played[0]")]),
    ("no leaks", leaking("self.deal")),
    ("no leaks", leaking("[self.deal.seed]")),
    ("no leaks", leaking("self.deal.hands")),
    ("endings: a payoff is not", [("(seat in winners) / len(winners)", "2 * (seat in winners)")]),
    ("endings: a winner has a lower", [("(seat in winners) / len(winners)", "(seat not in winners) / 2")]),
    ("endings: it is the turn of seat 2", [("(number + number // 2) % 2", "number % 3")]),
    ("encoding: the mask is wrong", encoded("Play(card) in view.actions", "Play(card + 1) in view.actions")),
    ("encoding: the mask allows a move", encoded("Play(card) in view.actions", "card in view.hand")),
    ("encoding: a cell is out", encoded("card in view.hand", "card")),
]
ON_THE_ENGINE = [
    (
        "determinism: another process",
        [("self.played |= 1 << card", "self.played |= 1 << card; self.tricks[0] += hash('x') % 997")],
    ),
    ("determinism", [("self.random(3 * self.cards)", "__import__('random').randrange(3 * self.cards)")]),
    (
        "actions: is_legal and the mover's",
        [("return card > 0 and", "return card > 0 and (card % 2 or not any(self.hand[1 - self.mover])) and")],
    ),
    ("actions: the player to move has no", [("if not self.held[seat]:", "if False:")]),
    ("actions: AttributeError: `lead`", [("self.led = 0", "self.lead = 0")]),
    (
        "sample: `redeal` never fills in `hand`",
        [
            ("self.redeal(-1)", "self.fill(-1)"),
            ("def redeal", "def fill"),
            ("if not self.held[seat]:", "self.tricks[0] += self.random(9)\n        if not self.held[seat]:"),
            ("card > 0 and card in self.hand[self.mover]", "card > 0"),
        ],
    ),
    (
        "sample: seat . can tell",
        [
            (
                "while not self.hand[other][place]:",
                "self.hand[other][place] = 0\n                while not self.hand[other][place]:",
            )
        ],
    ),
    ("endings: IndexError", [("self.finish()", "self.finish(1)")]),
    ("endings: a payoff is not", [("    def score(", "    score_range = (0, 2)\n\n    def score(")]),
    (
        "compiled: .*tricks.py, line .*whole array",
        [("if not self.held[seat]:", "if not self.held[seat] or self.held == self.tricks:")],
    ),
    ("compiled: .*64 bits", [("self.played |= 1 << card", "self.played |= 1 << card; self.tricks[0] += card**40 % 7")]),
]


@pytest.mark.parametrize(("source", "edits"), [(BY_HAND, encoded()), (BY_NUMBERS, [])], ids=["by hand", "by numbers"])
@pytest.mark.slow
def test_the_sound_games_pass(source, edits, tmp_path, monkeypatch):
    assert check_game(install(source, edits, tmp_path, monkeypatch), 10) is None


@pytest.mark.parametrize(
    ("source", "words", "edits"),
    [
        pytest.param(source, *bug, id=bug[0])
        for source, bugs in ((BY_HAND, HAND_WRITTEN), (BY_NUMBERS, ON_THE_ENGINE))
        for bug in bugs
    ],
)
def test_a_planted_bug_is_named(source, words, edits, tmp_path, monkeypatch):
    with pytest.raises(Breach, match=f"^{words}"):
        check_game(install(source, edits, tmp_path, monkeypatch), 10)
