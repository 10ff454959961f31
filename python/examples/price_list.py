"""If runs scored 3 points and not 2, which ability cards would need a new price?

A card costs 2 gold for each point that it adds to a small pool facing one defense die, rounded to
the nearest coin.
"""

import dicewright as dw

GOLD_PER_POINT = 2


def prices(design: dw.Design) -> dict[str, int]:
    rows = design.table("tiers").rows
    return {
        row["ability"]: round(GOLD_PER_POINT * row["low"]) for row in rows if row["defense"] == 1
    }


def main() -> None:
    design = dw.sample("cribbage").set({"pool.sizes": range(3, 7), "tiers": {"low": "3..6"}})
    old, new = prices(design), prices(design.set({"patterns.run.points": 3}))
    for ability in old:
        if new[ability] != old[ability]:
            print(f"{ability}: {old[ability]} -> {new[ability]} gold")
    print("Unchanged:", ", ".join(name for name in old if new[name] == old[name]) or "none")


if __name__ == "__main__":
    main()
