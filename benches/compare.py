#!/usr/bin/env python3
"""Times dicewright's whole process beside the Icepool script, and checks that the two agree.

It builds the release binary and installs Icepool under target/ by itself. It exits 1 if any
value differs. Timings are printed beside their targets, and never decide the exit code.
"""

import sys

from harness import HERE, Timing, arguments, best_of, python_with_icepool, show

# The script works in floats, so its sixth decimal may be off by one.
TOLERANCE = 1.5e-6
# Sides, the most dice, the ratio aimed at, and how often to run the script. The last is slow.
CASES = [(6, 10, 300, 3), (10, 7, 1000, 1), (10, 10, 2000, 1)]


def values(timing: Timing) -> dict[tuple[str, str, str], float]:
    rows = timing.rows()
    return {(row["ability"], row["dice"], row["defense"]): float(row["value"]) for row in rows}


def check_agreement(ours: Timing, theirs: Timing, cells: int) -> None:
    mine, other = values(ours), values(theirs)
    if mine.keys() != other.keys() or len(mine) != cells:
        sys.exit(f"the rows differ: dicewright has {len(mine)}, and the script {len(other)}")
    for key, value in mine.items():
        if not abs(value - other[key]) < TOLERANCE:
            sys.exit(f"{','.join(key)} differs: dicewright has {value}, the script {other[key]}")


def main() -> None:
    given = arguments(__doc__)
    run = [given.binary, "run", str(HERE / "seven.toml"), "--format", "csv"]
    script = [python_with_icepool(), str(HERE / "icepool_values.py")]

    for sides, most, target, script_runs in CASES[:-1] if given.quick else CASES:
        theirs = best_of([*script, str(sides), str(most), "4"], script_runs)
        pool = [f"--set=pool.die=d{sides}", f"--set=pool.sizes=3..{most}"]
        ours = best_of([*run, "--table", "values", *pool], 21)
        check_agreement(ours, theirs, cells=7 * (most - 2) * 5)
        label, ratio = f"3-{most} d{sides}", theirs.seconds / ours.seconds
        show(f"{label}, Icepool script", theirs)
        show(f"{label}, dicewright", ours, f"{ratio:,.0f}x as fast (target {target}x); all agree")

    alone = best_of([*run, "--table", "values"], 21)
    combos = best_of([*run, "--table", "combos"], 21)
    ratio = combos.seconds / alone.seconds
    show("d6, sets of up to three", combos, f"{ratio:.1f}x the seven alone (target 25x at most)")

    if given.quick:
        return
    settings = ["pool.die=d20", "pool.sizes=40", "defense.dice=0"]
    large = [*run, "--table", "values", "--method", "sampled", *(f"--set={s}" for s in settings)]
    show("40d20, 100,000 samples", best_of(large, 1), "(target 200 MiB at most)")


if __name__ == "__main__":
    main()
