"""The secrets that some clues leave possible. They form a tree, which later games walk again."""

from functools import lru_cache
from random import Random

from codebreaker_master.notation import Guess, guess_of
from codebreaker_master.position import POOL
from codebreaker_master.rules import Clue, Row, Rows, Size, pegs_of
from codebreaker_master.search import kernels
from codebreaker_master.search.choosing import choose, split
from codebreaker_master.search.criteria import Criterion
from codebreaker_master.search.kernels import Numbers, code_of
from turnloom.portable import runner

_MOST_BYTES = 300_000_000


class Node:
    __slots__ = ("_choices", "_splits", "played", "secrets", "size")

    def __init__(self, size: Size, secrets: Numbers, played: int) -> None:
        self.size, self.secrets = size, secrets
        self.played = played
        """The colours guessed so far, as a bit set."""
        self._choices: dict[Criterion, tuple[Guess, bool]] = {}
        self._splits: dict[str, tuple[dict[Clue, Node], Numbers, list[int], int]] = {}
        """By guess: the children so far; the secrets by clue, and where each clue's begin; and the colours played."""

    def after(self, guess: Row, clue: Clue) -> Node:
        known = self._splits.get(guess.text)
        if known is None:
            ordered, bounds = split(self.secrets, self.size.pegs, guess.number)
            played = self.played | sum({1 << peg for peg in guess.pegs})
            known = self._splits[guess.text] = {}, ordered, bounds.tolist(), played
            _tree.spend(ordered.nbytes + 2000 + 700 * min(len(ordered), 30))  # with the children to come
        child = known[0].get(clue)
        if child is None:
            (children, ordered, starts, played), code = known, code_of(clue)
            child = children[clue] = Node(self.size, ordered[starts[code] : starts[code + 1]], played)
        return child

    def choice(self, criterion: Criterion) -> tuple[Guess, bool]:
        """The guess to play, and whether it was chosen exactly. Some secret must be possible."""
        if len(self.secrets) == 1:
            return guess_of(self.secrets.item(), self.size.pegs), True
        if criterion not in self._choices:
            number, exact = choose(self.size, self.secrets, self.played, criterion)
            self._choices[criterion] = guess_of(number, self.size.pegs), exact
        return self._choices[criterion]

    def secret(self, index: int) -> Row:
        return Row(pegs_of(int(self.secrets[index])))

    def pool(self, rng: Random) -> list[int]:
        """The secrets' numbers; or of very many, as many as a search can afford."""
        count = len(self.secrets)
        return list(self.secrets[sorted(rng.sample(range(count), POOL)) if count > POOL else slice(None)].tolist())


class _Tree:
    """Forgets all nodes when they take too much memory. No answer depends on what is remembered."""

    def __init__(self) -> None:
        self.roots: dict[Size, Node] = {}
        self._spent = 0

    def spend(self, size: int) -> None:
        self._spent += size
        if self._spent > _MOST_BYTES:
            self.roots, self._spent = {}, 0


_tree = _Tree()


def node_at(size: Size, rows: Rows = ()) -> Node:
    found = _tree.roots.get(size)
    if found is None:
        found = _tree.roots[size] = Node(size, _every_secret(size), 0)
    for guess, clue in rows:
        found = found.after(guess, clue)
    return found


@lru_cache(maxsize=2)
def _every_secret(size: Size) -> Numbers:
    return runner(kernels.list_secrets, True)(*size, size.secrets)
