import csv
import math
from collections import Counter
from random import Random
from statistics import fmean

import numpy as np
import pytest

import turnloom
from turnloom_sim.intervals import wilson
from turnloom_sim.tournaments.pairing import Pairing
from turnloom_sim.tournaments.ratings import rate
from turnloom_sim.tournaments.sequential import LeadTest, expected_share


@pytest.mark.parametrize(("players", "games"), [(1, 3), (2, 6), (3, 18), (4, 24)])
def test_every_bot_has_every_seat_as_often(players, games):
    every = Pairing(list("abc"), players, players).lineups
    assert len(every) == games
    assert set(Counter(seated for bots in every for seated in enumerate(bots)).values()) == {games // 3}


def test_the_standings_are_those_of_the_logged_games(sim, tmp_path):
    command = "tournament btc --bot casual --bot entropy --bot random --games 20 --seed 1 --json"
    data = sim(f"{command} --jobs 1 --log a --csv a.csv --html a.html").json
    assert [bot["bot"] for bot in data["bots"]] == ["entropy", "casual", "random"]
    records = [turnloom.verify(line.text) for line in turnloom.read_log(tmp_path / "a")]
    assert set(Counter(record.seed for record in records).values()) == {6}
    for bot in data["bots"]:
        payoffs = [each.outcome.payoffs[each.agents.index(bot["bot"])] for each in records if bot["bot"] in each.agents]
        assert (bot["games"], bot["score"]["value"]) == (80, pytest.approx(np.mean(payoffs)))
        assert bot["seconds_per_move"] > 0
    rows = list(csv.DictReader((tmp_path / "a.csv").open()))
    assert float(rows[0]["against casual"]) == data["bots"][0]["against"]["casual"]["value"]
    assert (tmp_path / "a.html").read_text().count("<circle") == 6

    whole = (tmp_path / "a").read_bytes()
    (tmp_path / "a").write_bytes(whole[:20_000])
    resumed = sim(f"{command} --jobs 2 --log a --resume").json
    assert (tmp_path / "a").read_bytes() == whole
    assert [bot["elo"] for bot in resumed["bots"]] == [bot["elo"] for bot in data["bots"]]


def test_one_player_games_give_every_bot_the_same_secret_deals(sim, tmp_path):
    assert (
        "1  best"
        in sim(
            "tournament eram --bot best --bot greedy --bot random --levels 500 --games 10 --seed 1 --jobs 1 --log a"
        ).out
    )
    deals = Counter(turnloom.resume(line.text).deal.digest for line in turnloom.read_log(tmp_path / "a"))
    assert list(deals.values()) == [3] * 10


def test_names_stay_text(sim, tmp_path):
    (tmp_path / "=<b>.py").write_text("from turnloom.engine.policies import RandomAgent")
    sim("tournament connect_four --bot =<b>.py:RandomAgent --bot random --games 2 --jobs 1 --csv a.csv --html a.html")
    assert "'=<b>.py:RandomAgent" in [row[0] for row in csv.reader((tmp_path / "a.csv").open())]
    assert "<b>" not in (tmp_path / "a.html").read_text()


@pytest.mark.parametrize("deals", [12, 100, 3000])
@pytest.mark.slow
@pytest.mark.lengthy
def test_intervals_cover_the_truth_when_a_deals_games_go_together(deals):
    rng, elo = np.random.default_rng(1), np.array([100.0, 0.0, -100.0])
    true = 1 / (1 + 10 ** ((elo - elo[:, None]) / 400))
    covered, trials = np.zeros(3), 200
    for trial in range(trials):
        upper = np.triu(rng.random((deals, 1, 1)) < true, 1)  # one draw decides all of a deal's games
        ratings = rate(upper + np.tril(1 - upper.swapaxes(1, 2), -1), 3, trial)
        truths = [
            (ratings.score.at(0), true[0, 1:].mean()),
            (ratings.elo.at(0), 100),
            (ratings.cross.at(0, 1), true[0, 1]),
        ]
        covered += [each["low"] <= truth <= each["high"] for each, truth in truths]
    assert all(covered / trials > 0.92)
    assert ratings.score.at(0)["high"] - ratings.score.at(0)["low"] < 2.2 / deals**0.5


def test_elo_is_the_usual_scale():
    assert rate([[[0, 0.75], [0.25, 0]]] * 5000, 2, 0).elo.value == pytest.approx([95.4, -95.4], abs=0.1)


@pytest.mark.parametrize("ties", [0, 0.5, 0.9])
@pytest.mark.parametrize(("elo", "wrong"), [(0, "better"), (30, "not-better")])
@pytest.mark.slow
def test_the_sequential_tests_error_rates(elo, wrong, ties):
    rng, verdicts = np.random.default_rng(1), Counter()
    win = expected_share(elo) - ties / 2
    for _ in range(600):
        test = LeadTest(0, 30, 0.05)
        while not test.deals or test.verdict == "undecided":
            luck = rng.random()
            test.add(1 if luck < win else 0.5 if luck < win + ties else 0)
        verdicts[test.verdict] += 1
    assert 0.02 < verdicts[wrong] / 600 < 0.075


def test_compare_stops_early_and_repeats(sim):
    one, other = (sim(f"compare btc entropy casual --seed 1 --json --jobs {jobs}").json for jobs in (1, 2))
    assert one == other
    assert (one["verdict"], one["games"]) == ("better", 2 * one["deals"])
    assert one["deals"] < 200
    assert "by less than 20 normalised Elo, if at all" in sim("compare master knuth knuth,opening=1123 --jobs 1").out
    assert "Undecided" in sim("compare btc entropy casual --games 2 --jobs 1").out


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("tournament btc --bot best", "from 2 to 32 bots"),
        ("compare btc best best", "each once"),
        ("compare btc best casual --elo1 -5", "--elo0 must be below"),
        ("tournament btc --move-time 0", "--move-time is in seconds"),
        ("tournament btc --csv missing/a.csv", "cannot write"),
        ("new bot json", "already a file, module or game"),
        ("new game 3d", "cannot be a module's name"),
    ],
)
def test_wrong_usage(command, words, sim):
    assert words in sim(command).refusal


@pytest.mark.slow
def test_a_bot_that_always_forfeits_takes_no_share_at_a_table_of_its_copies(sim, tmp_path):
    (tmp_path / "bad.py").write_text("class Bot:\n    def act(self, view): raise ValueError")
    data = sim("tournament btc -o players=4 --bot bad.py:Bot --bot casual --games 1 --seed 1 --json").json
    assert (data["bots"][1]["bot"], data["bots"][1]["against"]["casual"]["value"]) == ("bad.py:Bot", 0)


def lone_wins(wins, deals, bots):
    """A one-player game that the first bot wins so often, and every other half the time."""
    return rate([[[deal < wins] * bots, *[[deal % 2] * bots] * (bots - 1)] for deal in range(deals)], bots, 1)


def coverage(interval_after, rate, trials):
    chances = [math.comb(trials, wins) * rate**wins * (1 - rate) ** (trials - wins) for wins in range(trials + 1)]
    intervals = {wins: interval_after(wins) for wins, chance in enumerate(chances) if chance > 1e-3}
    return sum(chances[wins] for wins, (low, high) in intervals.items() if low <= rate <= high)


@pytest.mark.parametrize("trials", [8, 100])
@pytest.mark.parametrize("rate", [0.02, 0.98])
def test_intervals_cover_rates_near_the_ends(rate, trials):
    def score(wins):
        return tuple(lone_wins(wins, trials, 4).score.at(0).values())[1:]

    assert coverage(score, rate, trials) >= 0.95
    assert coverage(lambda wins: wilson(wins / trials, trials), rate, trials) >= 0.95


def test_the_bound_on_no_wins_is_clopper_and_pearsons_however_many_bots_join():
    (high,) = {lone_wins(0, 100, bots).score.at(0)["high"] for bots in (2, 3, 6)}
    assert high == pytest.approx(1 - 0.025 ** (1 / 100), rel=0.1)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_compare_finds_a_gain_that_is_small_beside_the_payoffs_range(seed, sim):
    assert "best beats consistent." in sim(f"compare master best consistent --seed {seed} --jobs 1").out


def test_bounds_in_logistic_elo_keep_their_meaning_and_the_verdict_claims_no_more(sim):
    assert "less than 20 Elo, if at all" in sim("compare master best consistent --elo1 20 --seed 1 --jobs 1").out
    assert "trails knuth by less than 9" in sim("compare master best knuth --nelo0 -9 --seed 1 --jobs 1").out


@pytest.mark.parametrize("spread", [0.01, 0.3])
@pytest.mark.parametrize(("elo", "wrong"), [(0, "better"), (40, "not-better")])
@pytest.mark.slow
@pytest.mark.lengthy
def test_the_normalised_tests_error_rates_hold_at_any_spread(elo, wrong, spread):
    lead = spread * elo * math.sqrt(2) * math.log(10) / 800
    draw = skewed(Random(1), 0.5, 0.5 + lead - spread, 0.5 + lead + spread)
    found = verdicts_of(draw, 300, 0, 40, normalised=True)
    assert sum(verdict == wrong for verdict, _ in found) / 300 < 0.075
    # Only many deals rule out a rare great loss that would outweigh small leads.
    assert fmean(deals for _, deals in found) < max(300, 40 / spread)


def skewed(rng, chance, usual, rare):
    return lambda: rare if rng.random() < chance else usual


def verdicts_of(draw, tests, *bounds, **kind):
    found = []
    for _ in range(tests):
        test = LeadTest(*bounds, 0.05, **kind)
        while not test.deals or test.verdict == "undecided":
            test.add(draw())
        found.append((test.verdict, test.deals))
    return found


@pytest.mark.slow
@pytest.mark.parametrize("normalised", [False, True])
@pytest.mark.parametrize(("chance", "rare"), [(0.02, 0.25), (0.01, 0), (0.02, 1), (0.2, 0.45)])
@pytest.mark.lengthy
def test_both_error_rates_hold_on_skewed_payoffs(chance, rare, normalised):
    """A rare deal is far from all the others. The usual one is chosen to put the true lead at each bound in turn."""
    for elo, wrong in ((0, "better"), (40, "not-better")):
        ratio = elo * math.sqrt(2) * math.log(10) / 800
        if normalised:  # the spread changes with the usual deal too
            slope = ratio * math.sqrt(chance * (1 - chance)) * math.copysign(1, rare - 0.5)
            usual = 0.5 + (rare - 0.5) * (slope - chance) / (1 - chance + slope)
        else:
            usual = (expected_share(elo) - chance * rare) / (1 - chance)
        found = verdicts_of(skewed(Random(1), chance, usual, rare), 200, 0, 40, normalised=normalised)
        assert sum(verdict == wrong for verdict, _ in found) <= 18  # 5% would pass 18 once in 170 times


@pytest.mark.parametrize(
    ("share", "verdict", "most"), [(1, "better", 20), (0, "not-better", 20), (0.5, "not-better", 600)]
)
def test_a_clear_result_is_found_quickly(share, verdict, most):
    ((found, deals),) = verdicts_of(lambda: share, 1, 0, 20, normalised=True)
    assert (found, deals <= most) == (verdict, True)


def test_many_small_leads_do_not_outweigh_a_rare_great_loss():
    found = verdicts_of(skewed(Random(1), 0.02, 0.505, 0.25), 30, 0, 20, normalised=True)
    assert sum(verdict == "better" for verdict, _ in found) <= 3
