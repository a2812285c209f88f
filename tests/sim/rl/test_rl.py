import runpy

import gymnasium
import numpy as np
import pytest
from attrs import evolve
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import turnloom
from paths import ROOT
from turnloom.kit.episodes import Episode
from turnloom.kit.learning import Choice, encoding_of
from turnloom_sim import api
from turnloom_sim.rl import AECEnv, EncodedBot, Env, VectorEnv

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # the checkers' advice on style

ALONE = [
    ("master", {}),
    ("master", {"pegs": 2, "colours": 3, "repeats": 2, "rows": 4}),
    ("eram", {"level": 12}),
    ("eram", {"level": 3, "tray": "pairs", "blocking": "classic"}),
    ("eram", {"deal": "level"}),
]
TOGETHER = [("duel", {"max_rounds": 3}), *[("btc", {"players": players}) for players in (2, 3, 4)]]


@pytest.mark.parametrize(("game", "options"), ALONE, ids=str)
@pytest.mark.slow
def test_gymnasiums_own_check(game, options):
    check_env(Env(game, **options))


@pytest.mark.parametrize(("game", "options"), TOGETHER, ids=str)
def test_pettingzoos_own_checks(game, options):
    api_test(AECEnv(game, **options), num_cycles=200)
    seed_test(lambda: AECEnv(game, **options), num_cycles=50)


@pytest.mark.parametrize(("name", "options"), [*ALONE, *TOGETHER[:3], ("leduc", {"players": 3})], ids=str)
@pytest.mark.slow
def test_the_vector_env_agrees_with_state_step_for_step(name, options):
    many, rng = VectorEnv(name, 3, **options), np.random.default_rng(0)
    game, encoding, episodes, deals = many.game, encoding_of(many.game), [None] * 3, []
    (boards, info), rewards, ended = many.reset(seed=np.int64(1)), np.zeros(3), np.zeros(3, bool)
    fresh, actions = np.ones(3, bool), None
    while len(deals) <= 20:
        assert boards in many.observation_space
        for index, episode in enumerate(episodes):
            if fresh[index]:
                episode = episodes[index] = Episode(first_state(game, many.batch.position(index)), encoding)
                deals.append(game.position_type.changed(episode.state.words, rng=[0] * 4))
            else:
                seat = episode.seat
                episode.step(int(actions[index]))
            choice, outcome = episode.choice(episode.seat), episode.outcome
            assert (rewards[index], ended[index]) == (outcome.payoffs[seat] if outcome else 0, bool(outcome))
            assert np.array_equal(boards[index], choice.cells)
            assert outcome or np.array_equal(info["action_mask"][index], choice.mask)
            if game.players > 1:
                assert info["player"][index] == episode.seat
                assert tuple(info["payoffs"][index]) == (outcome.payoffs if outcome else (0,) * game.players)
        masks = info["action_mask"] + 0.001  # now and then an illegal move
        actions, fresh = [rng.choice(len(mask), p=mask / mask.sum()) for mask in masks], ended
        boards, rewards, ended, _, info = many.step(actions)
    assert (len(set(deals)) == 1) == (options.get("deal") == "level")


def first_state(game, position):
    """The state that has a batch's new position, which may be of a subclass."""
    state = game.start(0)
    fields = {name: position.get(name) for name in ("mover", "rng", *game.position_type.schema.own)}
    return evolve(state, words=game.position_type.changed(state.words, **fields))


def test_a_vector_env_refuses_actions_out_of_range():
    with pytest.raises(turnloom.UsageError, match="each from 0 to 10"):
        VectorEnv("master", 2).step([0, 11])


def test_the_example_agent_learns():
    means = runpy.run_path(ROOT / "examples/learn_master.py")["learn"]()
    # It sees only what could come next in the secret, so it is held to `consistent`, which plays by that.
    options = {"pegs": 3, "colours": 3, "repeats": 3, "rows": 5}
    blind, deducing = (
        api.run("master", [bot], 2000, options=options, seed=1)["seats"][0]["payoff"]
        for bot in ("random", "consistent")
    )
    assert means[0] == pytest.approx(blind, abs=0.03)
    assert means[-1] > 0.9 * deducing


def test_a_forfeit_ends_the_episode():
    env = Env("eram", level=20)
    blocked = env.reset(seed=1)[1]["action_mask"].argmin()
    assert env.step(blocked)[1:3] == (0, True)
    with pytest.raises(turnloom.UsageError, match="reset first"):
        env.step(env.action_masks().argmax())


@pytest.mark.slow
def test_a_forfeit_pays_nothing_to_a_seat_that_has_folded():
    many = VectorEnv("leduc", 1, players=3)
    many.reset(seed=1)
    moves = list(many.game.moves)
    for move in ("raise", "fold", "raise"):
        many.step([moves.index(move)])
    info = many.step([moves.index("raise")])[4]  # one raise too many
    assert (many.batch.reason(0), info["payoffs"][0].tolist()) == ("forfeit", [0, 0, 1])


def play(env, seed, choose=lambda mask: mask.argmax()):
    (_, info), rewards, ended = env.reset(seed=seed), [], False
    while not ended:
        _, reward, ended, _, info = env.step(choose(info["action_mask"]))
        rewards.append(reward)
    return rewards, info


def test_every_level_has_one_shape():
    for name, levels in (("eram", (1, 77, 500)), ("master", ("easy", "extreme"))):
        assert len({encoding_of(turnloom.load(name, level=level)).highest.shape for level in levels}) == 1
    many = VectorEnv("eram", 16, levels="1,500")
    many.reset(seed=1)
    assert len({len(many.batch.position(index).known) for index in range(16)}) == 2


@pytest.mark.parametrize("more", [{}, {"undos": 1}], ids=["compiled", "through states"])
def test_a_shaped_reward_adds_up_to_the_payoff(more):
    rewards, info = play(Env("eram", level=30, shaping=1, **more), 1)
    assert (sum(rewards), sum(map(bool, rewards)) > 10) == (pytest.approx(info["payoff"]), True)


def test_masters_cells_say_which_colours_can_still_be_right():
    game = turnloom.load("master")
    view = game.start(4).apply(game.parse("guess 1123")).apply(game.parse("guess 2.45")).observe(0)
    for chosen in ((), (1,), (3,), (6, 1), (3, 4, 6)):
        wanted = {each.pegs[len(chosen)] for each in view.secrets() if each.pegs[: len(chosen)] == chosen}
        assert set(np.flatnonzero(Choice(encoding_of(game), view, chosen).cells[0, :-1])) == wanted


@pytest.mark.parametrize("opponent", ["random", "ismcts,iterations=50"])
@pytest.mark.slow
def test_a_game_for_several_is_played_against_bots(opponent):
    env = gymnasium.make("turnloom/connect_four-v1", opponents=opponent, render_mode=None)
    payoffs = [play(env, seed)[1]["payoff"] for seed in range(40)]
    assert (np.mean(payoffs) > 0.5) == (opponent == "random")
    many = gymnasium.make_vec("turnloom/connect_four-v1", 8, opponents=opponent, seat=1)
    assert many.reset(seed=1)[1]["player"].tolist() == [1] * 8


@pytest.mark.parametrize("name", ["turnloom/connect_four-v1", "turnloom_sim.rl:turnloom/master-v1"])
def test_an_environment_is_made_as_stable_baselines3_makes_it(name):
    with pytest.raises(TypeError, match="choose from ansi, human") as refusal:  # it falls back on no other error
        gymnasium.make(name, render_mode="rgb_array")
    assert isinstance(refusal.value, turnloom.UsageError)
    env = gymnasium.make(name)
    assert np.array_equal(env.reset(seed=1)[1]["action_mask"], env.get_wrapper_attr("action_masks")())


def test_a_reset_mask_deals_only_those_games():
    many = VectorEnv("master", 3)
    many.reset(seed=1)
    before = many.step([1, 1, 1])[0]
    after = many.reset(options={"reset_mask": np.array([False, True, False])})[0]
    assert [np.array_equal(*pair) for pair in zip(before, after, strict=True)] == [True, False, True]


def test_rendering_and_truncation():
    env = Env("master", render_mode="ansi")
    env.reset(seed=1)
    assert "10 rows are left" in env.render()
    turns = AECEnv("connect_four", max_moves=3)
    turns.reset()
    for _ in turns.agent_iter():
        turns.step(None if turns.last()[3] else 0)
    assert (turns.agents, turns.game_state.turn.number) == ([], 3)


@pytest.mark.parametrize(
    ("name", "bot", "options"),
    [
        ("eram", "best", {"level": 480}),
        ("eram", "novice", {"level": 480, "undos": 2, "hints": 2, "shuffles": 2}),
        ("eram", "best", {"level": 40, "tray": "pairs"}),
        ("master", "random", {}),
        ("duel", "consistent", {"max_rounds": 2}),
        ("btc", "casual", {}),
        ("pig", "random", {}),
    ],
    ids=str,
)
def test_a_dataset_has_every_move(name, bot, options, tmp_path):
    played = api.run(name, [bot], 3, options=options, seed=1, log=tmp_path / "log")
    result, arrays = api.dataset(tmp_path / "log", tmp_path / "a.npz"), np.load(tmp_path / "a.npz")
    assert (result["games"], result["failed"], result["rows"] >= played["moves"]) == (3, 0, True)
    assert arrays["mask"][np.arange(result["rows"]), arrays["action"]].all()
    assert arrays["observation"].shape == (result["rows"], *encoding_of(turnloom.load(name, **options)).highest.shape)
    if "undos" not in options:  # which takes back a match whole, but only the second of two takes
        actions, game = iter(arrays["action"]), turnloom.load(name, **options)
        record = turnloom.verify(next(turnloom.read_log(tmp_path / "log")).text)
        match = turnloom.play(game.start(record.seed), [EncodedBot(game, lambda *_: next(actions))] * game.players)
        assert match.outcome.payoffs == record.outcome.payoffs
        assert arrays["payoff"][0] == pytest.approx(match.outcome.payoffs[arrays["player"][0]])


def test_a_dataset_leaves_out_bad_lines_and_replaces_no_log(sim, tmp_path):
    sim("run master --bot random --games 2 --log log")
    with (tmp_path / "log").open("a") as log:
        log.write('{"format": 1, "game": "master", "moves": []}\n{\n')
    done = sim("dataset log a.npz --json")
    assert (done.status, done.json["games"], done.json["unfinished"], done.json["failures"][0]["line"]) == (1, 2, 1, 4)
    assert "something else" in sim("dataset log log").refusal
