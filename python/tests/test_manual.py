"""The manual's page, the docstrings, the examples and the package's own files."""

import doctest
import itertools
import re
import runpy
import shutil
import subprocess
import sys
from statistics import fmean

import pytest
from common import REFERENCE, ROOT, read_csv

import dicewright as dw

EXAMPLES = ROOT / "python" / "examples"


def example(name):
    done = subprocess.run([sys.executable, EXAMPLES / name], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_manual_and_the_docstrings_print_what_they_show(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "designs", tmp_path / "designs")
    monkeypatch.chdir(tmp_path)
    page = doctest.testfile(str(ROOT / "docs" / "python.md"), False, encoding="utf-8")
    for results in (page, doctest.testmod(dw)):
        assert results.attempted > 0 and results.failed == 0


def test_every_public_name_has_a_docstring_and_is_in_the_manual():
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    assert all(getattr(dw, name).__doc__ for name in dw.__all__)
    for kind in (dw.Design, dw.Table, dw.Chart):
        for name, member in vars(kind).items():
            assert name.startswith("_") or (member.__doc__ and re.search(rf"[`.]{name}\b", page))


@pytest.mark.parametrize("name", ["LICENSE-APACHE", "LICENSE-MIT"])
def test_the_wheel_has_the_projects_licences(name):
    assert (ROOT / "python" / "licenses" / name).read_bytes() == (ROOT / name).read_bytes()


def test_price_list():
    output = example("price_list.py")
    tiers = read_csv((REFERENCE / "cribbage.tiers.csv").read_text())
    old = {row["ability"]: round(2 * float(row["low"])) for row in tiers if row["defense"] == "1"}
    changes = re.findall(r"(\S+): (\d+) -> (\d+) gold", output)
    unchanged = output.splitlines()[-1].removeprefix("Unchanged: ").split(", ")
    assert sorted([name for name, _, _ in changes] + unchanged) == sorted(old)
    assert changes
    assert all(old[name] == int(before) < int(after) for name, before, after in changes)


def test_fair_fight():
    found = re.findall(
        r"(\w+): (\d+) hit points, and the hero wins (.*)%", example("fair_fight.py")
    )
    assert [hero for hero, _, _ in found] == ["knight", "rogue", "wizard"]
    for hero, points, chance in found:
        duels = dw.sample("dungeon").set({"fighters.berserker.hp": int(points)}).table("matchups")
        wins = {(row["first"], row["second"]): row["win"] for row in duels.rows}
        even = (wins[hero, "berserker"] + 1 - wins["berserker", hero]) / 2
        assert float(chance) == round(100 * even, 1) == pytest.approx(50, abs=5)


def test_push_your_luck():
    output = example("push_your_luck.py")
    score = runpy.run_path(EXAMPLES / "push_your_luck.py")["score"]
    assert [score(hand) for hand in [(1, 5), (1, 6), (4, 4)]] == [0, 13, 8]

    def rolls(dice):
        return itertools.product(range(1, 7), repeat=dice)

    profits = {dice: fmean(map(score, rolls(dice))) - 1.5 * dice for dice in range(1, 7)}
    assert re.findall(r"profit (\S+),", output) == [f"{it:+.2f}" for it in profits.values()]
    best = max(profits, key=profits.get)
    assert f"Roll {best} dice." in output

    def gain(hand):
        flips = (hand[:at] + (7 - hand[at],) + hand[at + 1 :] for at in range(best))
        return max(score(hand), *map(score, flips)) - score(hand)

    assert f"flip is then worth {fmean(map(gain, rolls(best))):.2f}" in output
