#!/usr/bin/env python3
"""Times large exact pools: two threads beside one, growth, and memory beside its estimate.

It exits 1 if the number of threads changes a table, or if a pool is refused.
"""

import math
import re
import subprocess
import sys
from pathlib import Path

from harness import HERE, ROOT, Command, arguments, best_of, once, show

SEVEN = HERE / "seven.toml"
CRIBBAGE = ROOT / "designs" / "cribbage.toml"
MEBIBYTES = {"KiB": 2**-10, "MiB": 1, "GiB": 2**10}
# Below this, the process itself is much of the memory taken.
LARGE_MEBIBYTES = 100

# A label, a design, a table and its settings.
TARGETS = [
    ("Cribbage on d10", CRIBBAGE, "tiers", "pool.die=d10"),
    (
        "seven on 10d12, 0-2 defense",
        SEVEN,
        "values",
        "pool.die=d12 pool.sizes=10 defense.dice=0..2",
    ),
    ("seven on 30d6, 0-2 defense", SEVEN, "values", "pool.sizes=30 defense.dice=0..2"),
    ("scores of 60d6", SEVEN, "scores", "pool.sizes=60 defense.dice=0"),
]
LARGER = [
    ("Cribbage on 40d6", CRIBBAGE, "values", "pool.sizes=40 tiers={}"),
    ("Cribbage on 12d12", CRIBBAGE, "values", "pool.die=d12 pool.sizes=12 tiers={}"),
    ("seven on 60d6, 0-2 defense", SEVEN, "values", "pool.sizes=60 defense.dice=0..2"),
    ("scores of 80d6", SEVEN, "scores", "pool.sizes=80 defense.dice=0"),
    ("scores of 14d12, 2 defense", SEVEN, "scores", "pool.die=d12 pool.sizes=14 defense.dice=2"),
    ("scores of 50d6, 1 defense", SEVEN, "scores", "pool.sizes=50 defense.dice=1"),
    ("disjoint on 14d10", SEVEN, "scores", "pool.die=d10 pool.sizes=14 scoring.count=disjoint"),
]


def estimate(command: Command) -> float:
    """The mebibytes that a run expects to need, which it names when it is allowed none."""
    refusal = subprocess.run([*command, "--max-memory=1"], capture_output=True, encoding="utf-8")
    named = re.search(r"([\d.]+) (\w+) of memory", refusal.stderr)
    if not named:
        sys.exit(f"the refusal names no memory: {refusal.stderr}")
    return float(named[1]) * MEBIBYTES[named[2]]


def main() -> None:
    given = arguments(__doc__)

    def run(design: Path, table: str, settings: str) -> list[str]:
        overrides = [f"--set={setting}" for setting in settings.split()]
        return [given.binary, "run", str(design), f"--table={table}", "--format=csv", *overrides]

    whole = run(*TARGETS[0][1:])
    one, two = (best_of([*whole, f"--threads={threads}"], 5) for threads in (1, 2))
    if one.output != two.output:
        sys.exit("one thread and two give different tables")
    show("Cribbage on d10, one thread", one)
    show("Cribbage on d10, two threads", two, f"{one.seconds / two.seconds:.2f}x (target 1.5x)")

    for label, design, table, settings in TARGETS if given.quick else TARGETS + LARGER:
        command = run(design, table, settings)
        timing = once(command)
        remark = "(target 2,048 MiB at most)"
        if timing.mebibytes > LARGE_MEBIBYTES:
            remark = f"estimated {estimate(command) / timing.mebibytes:.2f}x that (target 0.5-2x)"
        show(label, timing, remark)

    # All of these are solved in 32-bit integers.
    for dice, faces in [(20, 6), (30, 6), (12, 10), (10, 12), (16, 10), (8, 20), (14, 12)]:
        work = math.comb(dice + faces - 1, dice) * faces
        if given.quick and work > 10**7:
            continue
        settings = f"pool.die=d{faces} pool.sizes={dice} defense.dice=0..1"
        timing = best_of([*run(SEVEN, "values", settings), "--threads=1"], 3)
        each = f"{timing.seconds / work * 1e9:.1f} ns, {timing.mebibytes * 2**20 / work:.1f} bytes"
        show(f"seven on {dice}d{faces}, 0-1 defense", timing, f"{each} per hand and face")


if __name__ == "__main__":
    main()
