#!/usr/bin/env python3
"""What `dicewright dist` prints, as an Icepool user would write it.

Usage: icepool_dist.py DICE SIDES [KEEP]. Prints outcome,probability,at_least,at_most.
"""

import sys

from icepool import d  # type: ignore[import-untyped]

dice, sides, *keep = map(int, sys.argv[1:])
roll = d(sides).highest(dice, keep[0]) if keep else dice @ d(sides)
total = roll.denominator()
below = 0
print("outcome,probability,at_least,at_most")
for outcome, weight in roll.items():
    at_least, below = total - below, below + weight
    print(f"{outcome},{weight / total:.6f},{at_least / total:.6f},{below / total:.6f}")
