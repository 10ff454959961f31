"""Times `dicewright diff` on shuffled rows, to show that it grows as they do.

The target: a million rows take no more than 30 times as long as 100,000, in under 1 GiB.
"""

import math
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness import Timing, arguments, best_of, show


@dataclass(frozen=True)
class Case:
    label: str
    header: str
    # One row in so many differs.
    every: int
    view: str


CASES = [
    Case("our table, 1% changed", "ability,dice,defense,value", 100, "csv"),
    Case("another CSV, 1% changed", "name,size,level,worth", 100, "csv"),
    Case("our table, all changed, md", "ability,dice,defense,value", 1, "md"),
]


def write(path: Path, case: Case, rows: int, is_new: bool) -> None:
    """Strides through the rows, as a shuffled list would count towards the child's memory."""
    stride = int(rows * (0.618 if is_new else 0.414))
    while math.gcd(stride, rows) > 1:
        stride += 1
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(case.header + "\n")
        for place in range(rows):
            row = place * stride % rows
            value = row * 7919 % 1_000_003 / 1e5
            if is_new and row % case.every == 0:
                value += 1 + row % 7
            file.write(f"ability-{row // 50},{row // 5 % 10 + 1},{row % 5},{value:.6f}\n")


def measure(binary: str, case: Case, rows: int) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        old, new = Path(folder, "old.csv"), Path(folder, "new.csv")
        write(old, case, rows, is_new=False)
        write(new, case, rows, is_new=True)
        timing = best_of([binary, "diff", old, new, "--format", case.view], 3, exit_codes=[1])
    changed = rows // case.every
    if case.view == "csv":
        is_right = len(timing.rows()) == changed
    else:
        is_right = f"**{changed:,} cells changed.**" in timing.output
    if not is_right:
        sys.exit(f"{case.label}: the diff doesn't show {changed:,} changed cells")
    return timing


def main() -> None:
    given = arguments(__doc__)
    few = 10_000 if given.quick else 100_000
    for case in CASES:
        small = measure(given.binary, case, few)
        show(f"{few:,} rows, {case.label}", small)
        large = measure(given.binary, case, few * 10)
        ratio = large.seconds / small.seconds
        remark = f"{ratio:.1f} times as long (target: 30 at most, under 1,024 MiB)"
        show(f"{few * 10:,} rows, {case.label}", large, remark)


if __name__ == "__main__":
    main()
