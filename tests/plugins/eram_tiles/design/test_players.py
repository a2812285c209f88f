import json
import math
import re
import shutil
from random import Random
from statistics import fmean, stdev

import pytest
from playwright.sync_api import expect

import turnloom
from eram_tiles.design.players.api import forecast, playtest
from eram_tiles.design.players.attempts import Attempt
from eram_tiles.design.players.population import Population, read_population
from eram_tiles.design.players.quitting import fit_quitting
from eram_tiles.design.players.spread import _flags
from eram_tiles.levels.locks import Rules
from eram_tiles.progress import Profile
from paths import DATA
from players import STRANGERS, held_out_errors
from profiles import clear, lose, losing_move
from turnloom_sim import api
from turnloom_sim.features import LevelReport
from turnloom_sim.validation.flags import flagged

NO_TOOLS = {"undos": 0, "hints": 0, "shuffles": 0, "every": 0}


def population(folder, text):
    (folder / "people.toml").write_text(text)
    return folder / "people.toml"


@pytest.mark.slow
def test_the_spread_shows_each_player_and_flags_a_trap(sim):
    levels = sim("run eram --levels 546-550 --spread --seed 1 --json --csv levels.csv").json["levels"]
    assert [level["level"] for level in levels if "trap" in level["flags"]] == [548]
    assert all(level["novice"] < level["casual"] < level["casual_with_tools"] for level in levels)
    assert "more skill does worse" in sim("run eram --levels 548 --spread").out
    assert "novice" not in sim("run eram --levels 548 --json").json["levels"][0]
    assert "--playouts" in sim("run eram --spread --playouts 0").refusal


@pytest.mark.parametrize(
    ("games", "rates", "flags"),
    [
        (200, (0.2, 0.6, 0.9), ()),
        (200, (0.2, 0.6, 0.3), ("trap",)),
        (200, (0.5, 0.5, 0.52), ("no-skill",)),
        (200, (0.97, 1, 1), ()),
        (8, (0.25, 0.625, 0.25), ()),
    ],
)
def test_flags_by_skill(games, rates, flags):
    assert _flags(games, *rates) == flags


def test_a_spike_is_far_below_its_own_neighbours():
    rates = {1: 0.9, 2: 0.85, 3: 0.5, 4: 0.8, 5: 0.8, 40: 0.3, 41: 0.3, 42: 0.35}
    reports = [
        LevelReport(level=level, template="", facts={}, playouts=200, spread={"all": (rate, 1)})
        for level, rate in rates.items()
    ]
    assert [(each.level, each.flags) for each in flagged(reports, 1)] == [(n, ("spike",) * (n == 3)) for n in rates]


@pytest.mark.parametrize("player", ["casual", "own.py:Own"])
@pytest.mark.slow
def test_a_pack_is_calibrated_against_its_player(sim, tmp_path, player):
    (folder := tmp_path / "pack").mkdir()
    (folder / "own.py").write_text("class Own:\n    def act(self, view):\n        return view.actions[-1]\n")
    size = "tiles = 120\ntarget = 0.6" if player == "casual" else "tiles = 16\ntarget = 1"
    (folder / "a.toml").write_text(f'player = "{player}"\n[[levels]]\ntemplate = "pyramid"\n{size}\n')
    assert sim("eram lock pack/a.toml").status == 0
    (level,) = sim("run eram --pack pack/a.lock --seed 1 --json").json["levels"]
    played = sim(f"run eram --pack pack/a.toml --games 400 --seed 1 --json --bot {player.replace('own', 'pack/own')}")
    assert (level["player"], level["flags"]) == (player, [])
    assert played.json["levels"][0]["win_rate"] == pytest.approx(level["target"], abs=0.08)


@pytest.mark.parametrize("player", ["nobody", "subprocess:run", "cmd:x.py:y"])
def test_a_pack_names_no_module_or_command(sim, tmp_path, player):
    (tmp_path / "a.toml").write_text(f'\nplayer = "{player}"\n[[levels]]\ntemplate = "ring"\ntiles = 40\ntarget = 1')
    assert "a.toml, line 2: player" in sim("eram lock a.toml").refusal


@pytest.mark.slow
def test_a_forecast_accounts_for_every_player_and_repeats(sim):
    command = "eram forecast --levels 491-500 --players 3000 --seed 1 --json --against-tools shuffles=0"
    result = sim(command).json
    assert sim(command, "--jobs", 2).json == result
    for case in (result, result["against"]):
        reached = [level["reached"] for level in case["levels"]] + [case["finished"]]
        assert reached[0] == 1
        assert [each["reached"] - each["quit"] for each in case["levels"]] == pytest.approx(reached[1:])
    poorer = result["against"]["levels"]
    assert [level["shuffles_used"] > 0 for level in poorer[4:6]] == [False, True]  # the fifth level grants one
    assert poorer[0]["first_try"] < result["levels"][0]["first_try"] - 0.1
    assert "not a measurement" in sim("eram forecast --levels 1 --players 1").out


def test_a_forecast_agrees_with_the_bots_own_games(tmp_path):
    alike = population(
        tmp_path, "skill = 0.5\nskill_spread = 0\nskill_growth = 0\npersistence = 2\npersistence_spread = 0"
    )
    (level,) = forecast(20_000, levels=480, population=alike, tools=NO_TOOLS, playouts=4000, seed=1)["levels"]
    rate = api.run("eram", ["casual"], 4000, levels=480, seed=1)["levels"][0]["win_rate"]
    assert (level["first_try"], 1 / level["attempts"]) == pytest.approx((rate, rate), abs=0.03)
    assert level["gave_up"] == pytest.approx((1 - rate) / (1 + rate), abs=0.03)


def test_a_forecast_goes_on_after_the_last_player_has_quit(sim, tmp_path):
    population(tmp_path, "skill = 1\nboredom = 1\npersistence = 1\npersistence_spread = 0")
    assert sim("eram forecast --levels 1-3 --population people.toml --html f.html").status == 0
    last = sim("eram forecast --levels 1-3 --population people.toml --json").json["levels"][-1]
    assert (last["reached"], last["attempts"]) == (0, None)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("skil = 1", "unknown key 'skil'"),
        ("skill = nan", "skill must be from 0 to 1"),
        ("skill = 0,4", "line 1"),
        ("[tools]\nshuffles = -1", "tools: shuffles must be from 0"),
    ],
)
def test_a_bad_population_is_refused(sim, tmp_path, text, words):
    population(tmp_path, text)
    refusal = sim("eram forecast --population people.toml").refusal
    assert ("people.toml: " in refusal, words in refusal) == (True, True)


def test_a_saved_population_reads_back_and_replaces_no_pack(sim, tmp_path):
    sim("eram forecast --levels 1 --save-population a.toml")
    assert read_population(tmp_path / "a.toml") == Population()
    (tmp_path / "b.toml").write_text("[[levels]]")
    assert "not a population" in sim("eram forecast --levels 1 --save-population b.toml").refusal


def test_the_fit_predicts_held_out_levels_for_players_unlike_the_model(tmp_path):
    played, held_out = (",".join(map(str, range(first, 501, 25))) for first in (1, 13))
    fit, greedy = held_out_errors([f"{STRANGERS}:fumbler"], played, held_out, tmp_path, seed=1)
    assert fit < min(0.08, greedy / 2)


def test_a_playtest_finds_the_players_skills_and_the_odd_level(sim, tmp_path):
    rng, lines = Random(1), []
    for player in range(40):
        skill = 0.15 if player % 2 else 0.75
        for level in range(301, 311):
            game = turnloom.load("eram", level=level).compiled()
            bot = turnloom.make_agent(game, "random" if level == 305 else f"player,skill={skill}", rng.getrandbits(32))
            meta = {"player": player, "attempt": 1, "seconds": 60}
            lines.append(turnloom.record(turnloom.play(game.start(), [bot]).state, meta=meta).to_json())
    few = ['{"format": 1, "game": "eram", "options": {"level": 311}, "moves": []}'] * 3
    odd = [
        '{"format": 1, "game": "eram", "moves": ["take 99"]}',
        '{"format": 1, "game": "eram", "options": {"deal": "seed"}, "moves": []}',
    ]
    (tmp_path / "a.jsonl").write_text("\n".join([*odd, *lines, *few, lines[0]]))
    done = sim("eram playtest a.jsonl --levels 301-312 --seed 1 --save-population fit.toml --json")
    result, levels = done.json, {level["level"]: level for level in done.json["levels"]}
    assert (done.status, result["failures"][0]["line"], result["elsewhere"], result["repeated"]) == (1, 1, 1, 1)
    assert {number: level["flags"] for number, level in levels.items() if level["flags"]} == {305: ["harder"]}
    assert (levels[301]["attempts"], levels[301]["seconds"], levels[311]["high"] > 0.5) == (40, 60, True)
    assert levels[312]["attempts"] == 0 < levels[312]["predicted_low"] < levels[312]["predicted"]
    assert result["population"]["skill_spread"] >= 0.2
    assert "fitted to 403 logged attempts" in sim("eram forecast --levels 1 --population fit.toml").out
    assert "no record is an attempt" in sim("eram playtest a.jsonl --levels 7").refusal


def test_a_playtest_sees_whether_tools_are_used(tmp_path):
    for bot, fits in (("casual", lambda use: use >= 0.9), ("greedy", lambda use: use <= 0.25)):
        api.run(
            "eram", [bot], 15, levels="471-476", options={"shuffles": 2}, log=tmp_path / bot, seed=1, engine="compiled"
        )
        api.run("eram", [bot], 15, levels="471-476", log=tmp_path / f"{bot}0", seed=1, engine="compiled")
        assert fits(
            playtest([tmp_path / bot, tmp_path / f"{bot}0"], levels="471-476", seed=1)["population"]["tool_use"]
        )


def test_a_profile_exports_its_attempts_for_a_playtest(sim, tmp_path):
    assert "no finished attempt" in sim("eram attempts a.jsonl").refusal
    with Profile() as profile:
        lose(profile)
        profile.play(losing_move(profile.retry().view))
        profile.retry(), profile.retry()  # the second gives up no moves
        clear(profile)
        profile.play(losing_move(profile.open().view))
    sim("eram attempts a.jsonl")
    records = [json.loads(line) for line in (tmp_path / "a.jsonl").read_text().splitlines()]
    endings = [(each["meta"]["attempt"], each.get("outcome", {}).get("reason")) for each in records]
    assert endings == [(1, "tray-full"), (2, None), (3, "cleared")]
    (level,) = sim("eram playtest a.jsonl --levels 1 --json").json["levels"]
    assert (level["attempts"], level["won"], level["players"], level["first_try"], level["flags"]) == (3, 1, 1, 0, [])
    assert "--force" in sim("eram attempts a.jsonl").refusal


def test_a_profile_of_format_3_keeps_its_attempts(tmp_path):
    shutil.copy(DATA / "profile-format-3.db", tmp_path / "p.db")
    with Profile(tmp_path / "p.db") as profile:
        kept = [turnloom.verify(each).to_json() for each in profile.attempts.records()]
        assert (profile.level, kept) == (2, (DATA / "eram-format-2.jsonl").read_text().splitlines())


def test_the_pages_fit_a_phone_and_say_what_they_are(browser, sim, tmp_path):
    sim("run eram --levels 1-3 --games 2 --bot greedy --log a.jsonl")
    sim("eram forecast --levels 1-12 --players 200 --against-tools every=0 --html forecast.html")
    sim("eram playtest a.jsonl --levels 1-5 --html playtest.html")
    page = browser.new_page(offline=True, viewport={"width": 320, "height": 700})
    for name, charts, words in (("forecast", 8, "not a measurement"), ("playtest", 2, "6 logged attempts")):
        page.goto((tmp_path / f"{name}.html").as_uri())
        expect(page.locator(".chart")).to_have_count(charts)
        expect(page.locator(".basis")).to_contain_text(words)
        assert page.evaluate("document.documentElement.scrollWidth") == 320


def simulated_logs(rng, persistence, boredom, most_attempts, told=False):
    """The attempts of 300 testers who win 70% of games, and each of whom stops when their time is up."""
    for player in range(300):
        level, number = 1, 1
        for _ in range(rng.randrange(5, most_attempts)):
            won = rng.random() < 0.7
            quit = rng.random() < (1 / persistence if not won else boredom * (number == 1))
            yield Attempt(
                level, "", Rules(), True, won, True, quit if told else None, (0, 0, 0), str(player), number, None, None
            )
            if quit:
                break
            level, number = (level + 1, 1) if won else (level, number + 1)


@pytest.mark.parametrize("seed", range(5))
def test_testers_who_only_run_out_of_time_have_not_quit(seed):
    fitted = fit_quitting(list(simulated_logs(Random(seed), math.inf, 0, 80)), Population())
    assert fitted.get("persistence", math.inf) >= Population().persistence
    assert "boredom" not in fitted


@pytest.mark.parametrize("told", [False, True])
def test_testers_who_do_quit_are_fitted(told):
    fitted = fit_quitting(list(simulated_logs(Random(1), 12, 0.03, 200, told)), Population())
    assert fitted == pytest.approx({"persistence": 12, "boredom": 0.03}, rel=0.25)


def test_a_playtest_counts_a_file_once_and_says_what_it_has_fitted(sim, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"format": 1, "game": "eram", "moves": []}\n' * 3)
    result = sim(f"eram playtest a.jsonl ./a.jsonl {tmp_path}/a.jsonl --levels 1 --playouts 10")
    assert ("3 attempts, at 1 level" in result.out, "Left out: 6 attempts given twice" in result.out) == (True, True)
    assert re.search(r"Fitted: skill [\d.]+ \(was 0.4\), skill_spread .*skill_growth", result.out)
    assert "persistence 30, boredom 0.003" in result.out


def test_a_forecast_gives_the_main_cause_and_names_no_level_by_chance(sim):
    told = sim("eram forecast --levels 31-45 --seed 1 --playouts 100 --against-tools every=5").out
    assert re.search(r"Of those who quit, [6-9]\d% leave from boredom, after an easy win, and \d+% give up", told)
    assert ("No level stands out" in told, "The two may keep as many" in told) == (True, True)


@pytest.mark.slow
def test_a_forecasts_intervals_match_its_spread_over_seeds_and_a_wall_is_named(tmp_path):
    levels = [(16, 1)] * 4 + [(140, 0.2)] + [(16, 1)] * 4
    (tmp_path / "a.toml").write_text(
        "".join(
            f'[[levels]]\nid = "l{n}"\ntemplate = "pyramid"\ntiles = {tiles}\ntarget = {target}\n'
            for n, (tiles, target) in enumerate(levels)
        )
    )
    results = [forecast(pack=tmp_path / "a.toml", tools=NO_TOOLS, playouts=100, seed=seed) for seed in range(30)]
    assert {tuple(each["walls"]) for each in results} == {(5,)}
    spread, stated = stdev(each["finished"] for each in results), fmean(each["finished_error"] for each in results)
    assert 0.5 < spread / stated < 1.3
    assert results[0]["finished"] + results[0]["gave_up"] + results[0]["bored"] == pytest.approx(1)
