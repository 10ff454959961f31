#!/usr/bin/env python3
"""Times a Python script that scores Cribbage with a function, beside the Icepool script.

It installs a release build of the package, and Icepool, under target/ by itself. It exits 1 if the
script's table isn't the command's, byte for byte, or if a value isn't Icepool's.
"""

import subprocess
import sys
import venv

from compare import check_agreement
from harness import HERE, ROOT, arguments, best_of, once, python_with_icepool, show


def python_with_dicewright() -> str:
    """Installs the package in a virtual environment of its own, and returns its interpreter."""
    folder = ROOT / "target" / "venv-release"
    python = folder / "bin" / "python"
    if not python.exists():
        venv.create(folder, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", ROOT / "python"], check=True)
    return str(python)


def main() -> None:
    given = arguments(__doc__)
    python, design = python_with_dicewright(), HERE / "seven.toml"
    script = [python_with_icepool(), str(HERE / "icepool_values.py"), "6", "10", "4"]

    theirs = best_of(script, 1 if given.quick else 3)
    ours = best_of([python, HERE / "python_values.py", design], 5 if given.quick else 21)
    if ours.output != once([given.binary, "run", design, "--format", "csv"]).output:
        sys.exit("the function's table differs from the design's")
    check_agreement(ours, theirs, cells=7 * 8 * 5)

    ratio = theirs.seconds / ours.seconds
    show("d6, Icepool script", theirs)
    show("d6, scored in Python", ours, f"{ratio:,.0f}x as fast (target 20x); all agree")
    show("Python, doing nothing", best_of([python, "-c", "pass"], 21))
    show("Python, importing dicewright", best_of([python, "-c", "import dicewright"], 21))


if __name__ == "__main__":
    main()
