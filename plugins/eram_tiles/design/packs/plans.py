"""What a pack asks of one level, and the making of its board."""

from attrs import frozen

from eram_tiles.boards.board import DealtBoard
from eram_tiles.boards.shape import Shape
from eram_tiles.design.aiming import aim, measure, reach
from eram_tiles.design.calibration import calibrate
from eram_tiles.design.catalogue import catalogue
from eram_tiles.design.files import naming
from eram_tiles.design.hand_made import certify
from eram_tiles.design.peeling import peeling_for
from eram_tiles.design.playouts import GREEDY
from eram_tiles.game import Eram
from eram_tiles.levels import curve
from eram_tiles.levels.locks import LockedLevel, Rules
from eram_tiles.levels.recipes import template_shape
from turnloom import SetupError

MISSED = 0.06
"""A level that is further than this from its target has missed it."""


@frozen(kw_only=True)
class Plan:
    place: str
    """In the pack's file, for messages."""
    number: int
    id: str | None
    source: str
    """A checksum of all that decides the board, but for the id. A locked level is made again when it changes."""
    template: str
    form: Shape | DealtBoard | int
    """Or the tiles wanted of a built-in template, whose shape takes a while to find."""
    target: float | None
    face_down: int | None = 0
    """None for as many as on a built-in level of its size."""
    reroll: int = 0
    player: str | None = None
    """Whose win rate the target is, as the pack names it, unless that is `greedy`."""
    bot: str = GREEDY
    """The same, as it can be loaded from anywhere."""
    by_number: bool = False
    """A level with no id, and only the keys that packs first had, keeps the board that its number has always given."""


def make(rules: Rules, plan: Plan) -> LockedLevel:
    """Its id is empty if the plan has none. Raises UsageError."""
    options, needs, limits = rules.options(), tuple[str, ...](), tuple[float, ...]()
    rate: float | None = None
    with naming(plan.place):
        if isinstance(plan.form, DealtBoard):
            certified, faults = certify(Eram(options).compiled(), plan.form)
            if faults:
                raise SetupError(faults[0])
        else:
            assert plan.target is not None
            shape = plan.form if isinstance(plan.form, Shape) else nearest_shape(plan.template, plan.form)
            peeling, target = peeling_for(shape, options), round(1000 * plan.target)
            face_down = max(0, curve.face_down(len(shape))) if plan.face_down is None else plan.face_down
            if not 0 <= face_down <= len(shape):
                raise SetupError(f"face_down must be from 0 to {len(shape)}, not {face_down}")
            if plan.by_number:
                made = calibrate(plan.number, plan.template, shape, face_down, target, options, peeling)
                certified = made.certified(compiled=True)
            else:
                certified, rate = aim(
                    shape, face_down, target, options, plan.bot, peeling, plan.id or plan.number, plan.reroll
                )
            needs = peeling.needs
        rate = measure(certified.board, options, plan.bot) if rate is None else rate
    if plan.target is not None and abs(rate - plan.target) > MISSED and not isinstance(plan.form, DealtBoard):
        low, high = reach(shape, face_down, options, plan.bot, peeling)
        limits = min(low, round(rate, 2)), max(high, round(rate, 2))
    return LockedLevel(
        id=plan.id or "", template=plan.template, target=plan.target, win_rate=rate, reach=limits, rules=rules,
        player=plan.player, needs=needs, source=plan.source, **LockedLevel.written(certified),  # type: ignore[arg-type]
    )  # fmt: skip


def nearest_shape(template: str, tiles: int) -> Shape:
    sizes = catalogue(template)
    return template_shape(*min(sizes, key=lambda variant: abs(sizes[variant] - tiles)))


def advice(level: LockedLevel) -> str | None:
    """For a level that has missed its target."""
    if not level.reach or level.target is None:
        return None
    low, high = level.reach
    # Some deals lie far from all the others, so no number of tries shows what a shape cannot reach.
    tried = f"the deals that were tried won about {low:.0%}" + f" to {high:.0%}" * (high > low)
    if low <= level.target <= high:
        return f"{tried}, so a higher `reroll` may come nearer"
    return f"{tried}; a higher `reroll` may find a rare one beyond that, but another shape is likelier to fit"
