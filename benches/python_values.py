#!/usr/bin/env python3
"""The Cribbage value table as a user of the Python package would get it, scored by a function.

Usage: python_values.py DESIGN. Prints its table `values`.
"""

import sys

import dicewright as dw


def cribbage(hand: tuple[int, ...]) -> int:
    ones, twos, threes, fours, fives, sixes = counts = [hand.count(face) for face in range(1, 7)]
    pairs = sum(count * (count - 1) // 2 for count in counts)
    sevens = ones * sixes + twos * fives + threes * fours
    runs = sum(counts[low] * counts[low + 1] * counts[low + 2] for low in range(4))
    return pairs + sevens + 2 * runs


if __name__ == "__main__":
    print(dw.load(sys.argv[1]).table("values", score=cribbage).to_csv(), end="")
