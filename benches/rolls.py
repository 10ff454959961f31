#!/usr/bin/env python3
"""Times `dist` beside Icepool, checks that they agree, and measures `attack -o`."""

import sys
import tempfile
from pathlib import Path

from harness import HERE, Timing, arguments, best_of, once, python_with_icepool, show

# The script rounds floats, so its sixth decimal may be off by one.
TOLERANCE = 1.5e-6
ROLLS = {"100d20": "100 20", "30d20kh10": "30 20 10", "100d100": "100 100"}


def check_agreement(expression: str, ours: Timing, theirs: Timing) -> None:
    for mine, other in zip(ours.rows(), theirs.rows(), strict=True):
        if any(abs(float(mine[name]) - float(other[name])) > TOLERANCE for name in other):
            sys.exit(f"{expression} differs: dicewright has {mine}, and Icepool {other}")


def main() -> None:
    given = arguments(__doc__)
    script = [python_with_icepool(), str(HERE / "icepool_dist.py")]
    peers: dict[str, Timing] = {}
    for expression, numbers in list(ROLLS.items())[: 2 if given.quick else 3]:
        theirs = peers[expression] = best_of([*script, *numbers.split()], 1 if given.quick else 3)
        ours = best_of([given.binary, "dist", expression], 21)
        check_agreement(expression, ours, theirs)
        show(f"{expression}, Icepool", theirs)
        ratio = theirs.seconds / ours.seconds
        show(f"{expression}, dicewright", ours, f"{ratio:,.0f}x as fast (target 20x); all agree")

    large = best_of([given.binary, "dist", "1000d6"], 21)
    ratio = peers["100d20"].seconds / large.seconds
    show("1000d6, dicewright", large, f"{ratio:,.0f}x as fast as Icepool's 100d20 (target 1x)")

    attack = [given.binary, "attack", "-t", "1d20+7 1d20+7", "-w", "1d8+4"]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "rounds.parquet"
        for rounds in [1_000_000, 10_000_000][: 1 if given.quick else 2]:
            timing = once([*attack, "-n", str(rounds), "-o", file])
            remark = f"a file of {file.stat().st_size / 2**20:.0f} MiB (target: 100 MiB of memory)"
            show(f"{5 * rounds:,} Parquet rows", timing, remark)


if __name__ == "__main__":
    main()
