#!/usr/bin/env python3
"""The Cribbage value table's attack rows written as an Icepool user would: the speed baseline.

Usage: icepool_values.py SIDES MAX_DICE MAX_DEFENSE. Prints ability,dice,defense,value.
"""

import sys
from collections.abc import Callable, Iterable
from functools import cache

from icepool import d  # type: ignore[import-untyped]

Hand = tuple[int, ...]
Ability = Callable[[Hand, int], float]

sides, most, guards = map(int, sys.argv[1:4])
die = d(sides)
faces = range(1, sides + 1)


def without(hand: Hand, x: int) -> Hand:
    i = hand.index(x)
    return hand[:i] + hand[i + 1 :]


@cache
def value(hand: Hand, defense: int) -> float:
    if defense:
        return (
            sum(value(without(hand, f) if f in hand else hand, defense - 1) for f in faces) / sides
        )
    c = [hand.count(f) for f in range(sides + 3)]
    return (
        sum(k * (k - 1) // 2 for k in c)
        + sum(c[a] * c[7 - a] for a in (1, 2, 3))
        + 2 * sum(c[a] * c[a + 1] * c[a + 2] for a in faces)
    )


def after(hand: Hand, old: int, new: int, defense: int) -> float:
    return value(tuple(sorted(without(hand, old) + (new,))), defense)


def change(to: Callable[[int], Iterable[int]]) -> Ability:
    return lambda h, g: max(
        [value(h, g)] + [after(h, x, y, g) for x in set(h) for y in to(x) if y in faces]
    )


abilities: dict[str, Ability] = {
    "flip": change(lambda x: [sides + 1 - x]),
    "reroll": lambda h, g: max(
        [value(h, g)] + [sum(after(h, x, y, g) for y in faces) / sides for x in set(h)]
    ),
    "plus-1": change(lambda x: [x + 1]),
    "plus-2": change(lambda x: [x + 2]),
    "plus-minus-1": change(lambda x: [x - 1, x + 1]),
    "plus-minus-2": change(lambda x: [x - 2, x + 2]),
    "choose-face": change(lambda x: faces),
}
print("ability,dice,defense,value")
for n in range(3, most + 1):
    hands = die.pool(n).expand()
    for g in range(guards + 1):
        for name, best in abilities.items():
            gain = (
                sum(w * (best(h, g) - value(h, g)) for h, w in hands.items()) / hands.denominator()
            )
            print(f"{name},{n},{g},{gain:.6f}")
