"""How many hit points make the berserker an even match for each hero?

Either side is as likely to strike first, so a hero's chance is the mean of the two orders.
"""

from collections import defaultdict

import dicewright as dw

MONSTER = "berserker"
HIT_POINTS = f"fighters.{MONSTER}.hp"


def main() -> None:
    duels = dw.sample("dungeon").table("matchups", vary={HIT_POINTS: range(4, 25)})

    chances: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for duel in duels.rows:
        if duel["second"] == MONSTER:
            chances[duel["first"]][duel[HIT_POINTS]] += duel["win"] / 2
        elif duel["first"] == MONSTER:
            chances[duel["second"]][duel[HIT_POINTS]] += (1 - duel["win"]) / 2

    for hero, by_points in chances.items():
        points, chance = min(by_points.items(), key=lambda entry: abs(entry[1] - 0.5))
        print(f"{hero}: {points} hit points, and the hero wins {chance:.1%}")


if __name__ == "__main__":
    main()
