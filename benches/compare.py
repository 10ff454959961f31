#!/usr/bin/env python3
"""Times dicewright's whole process beside the Icepool script, and checks that the two agree.

It builds the release binary and installs Icepool under target/ by itself. It exits 1 if any
value differs. Timings are printed beside their targets, and never decide the exit code.
"""

import argparse
import csv
import io
import json
import os
import statistics
import subprocess
import sys
import time
import venv
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
# The script works in floats, so its sixth decimal may be off by one.
TOLERANCE = 1.5e-6
CELLS = 7 * 8 * 5


@dataclass
class Timing:
    seconds: float
    mebibytes: float
    output: str


def once(command: list[str]) -> Timing:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed with exit code {process.returncode}")
    # A child starts with its parent's peak, so a small figure here is an upper bound.
    unit = 1 if sys.platform == "darwin" else 1024
    return Timing(seconds, usage.ru_maxrss * unit / 2**20, output)


def timed(command: list[str], runs: int) -> Timing:
    """The median time and the highest peak of memory."""
    timings = [once(command) for _ in range(runs)]
    seconds = statistics.median(timing.seconds for timing in timings)
    return Timing(seconds, max(timing.mebibytes for timing in timings), timings[0].output)


def build() -> str:
    command = [
        "cargo",
        "build",
        "--release",
        "--locked",
        "--message-format=json-render-diagnostics",
    ]
    built = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True)
    messages = [json.loads(line) for line in built.stdout.splitlines()]
    return next(str(message["executable"]) for message in messages if message.get("executable"))


def python_with_icepool() -> str:
    folder = ROOT / "target" / "venv"
    python = folder / "bin" / "python"
    if not python.exists():
        venv.create(folder, with_pip=True)
    install = ["-m", "pip", "install", "--quiet", "-r", str(HERE / "requirements.txt")]
    subprocess.run([str(python), *install], check=True)
    return str(python)


def values(timing: Timing) -> dict[tuple[str, str, str], float]:
    rows = csv.DictReader(io.StringIO(timing.output))
    return {(row["ability"], row["dice"], row["defense"]): float(row["value"]) for row in rows}


def check_agreement(ours: Timing, theirs: Timing) -> None:
    mine, other = values(ours), values(theirs)
    if mine.keys() != other.keys() or len(mine) != CELLS:
        sys.exit(f"the rows differ: dicewright has {len(mine)}, and the script {len(other)}")
    for key, value in mine.items():
        if not abs(value - other[key]) < TOLERANCE:
            sys.exit(f"{','.join(key)} differs: dicewright has {value}, the script {other[key]}")


def show(label: str, timing: Timing, remark: str = "") -> None:
    line = f"{label:<28}{timing.seconds * 1000:>10.1f} ms{timing.mebibytes:>7.0f} MiB   {remark}"
    print(line.rstrip(), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out d10, which takes minutes")
    quick: bool = parser.parse_args().quick
    run = [build(), "run", str(HERE / "seven.toml"), "--format", "csv"]
    script = [python_with_icepool(), str(HERE / "icepool_values.py")]

    for sides, target, script_runs in [(6, 100, 3), (10, 500, 1)][: 1 if quick else 2]:
        theirs = timed([*script, str(sides), "10", "4"], script_runs)
        ours = timed([*run, "--table", "values", "--set", f"pool.die=d{sides}"], 21)
        check_agreement(ours, theirs)
        ratio = theirs.seconds / ours.seconds
        show(f"d{sides}, Icepool script", theirs)
        show(f"d{sides}, dicewright", ours, f"{ratio:,.0f}x as fast (target {target}x); all agree")

    alone = timed([*run, "--table", "values"], 21)
    combos = timed([*run, "--table", "combos"], 21)
    ratio = combos.seconds / alone.seconds
    show("d6, sets of up to three", combos, f"{ratio:.1f}x the seven alone (target 25x at most)")

    settings = ["pool.die=d20", "pool.sizes=40", "defense.dice=0"]
    large = [*run, "--table", "values", "--method", "sampled", *(f"--set={s}" for s in settings)]
    show("40d20, 100,000 samples", timed(large, 1), "(target 200 MiB at most)")


if __name__ == "__main__":
    main()
