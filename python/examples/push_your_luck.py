"""How many dice should a player dare to roll, when a hand can bust?

A hand scores its total, but nothing if it shows more 1s than 6s. The highest die counts twice if
no two dice are alike. Patterns only add up matches, so a design can't state this rule.
"""

import dicewright as dw

DESIGN = """
format = 1
model = "pool"
title = "Push your luck"
pool = { die = "d6", sizes = "1..6" }

[abilities]
reroll = { do = "reroll" }
flip = { do = "flip" }
"""

# What each die that a player rolls costs them, in points.
STAKE = 1.5


def score(hand: tuple[int, ...]) -> int:
    if not hand or hand.count(1) > hand.count(6):
        return 0
    return sum(hand) + (max(hand) if len(set(hand)) == len(hand) else 0)


def main() -> None:
    design = dw.loads(DESIGN)
    profits = {}
    for row in design.table("scores", score=score).rows:
        dice = row["dice"]
        profits[dice] = row["mean"] - STAKE * dice
        print(f"{dice}d6: profit {profits[dice]:+.2f}, busts {row['p_zero']:.1%}")

    best = max(profits, key=lambda dice: profits[dice])
    print(f"Roll {best} dice.")
    for row in design.set({"pool.sizes": best}).table("values", score=score).rows:
        print(f"One {row['ability']} is then worth {row['value']:.2f} points.")


if __name__ == "__main__":
    main()
