"""What the tests share."""

import csv
import io
import shutil
import subprocess
import sysconfig
from pathlib import Path

import dicewright as dw

ROOT = Path(__file__).resolve().parents[2]
REFERENCE = ROOT / "tests" / "reference"
CRIBBAGE = REFERENCE / "cribbage.toml"
COMMAND = shutil.which("dicewright", path=sysconfig.get_path("scripts"))

PAIRS = """
format = 1
model = "pool"
pool = { die = "d6", sizes = 2 }
patterns.pair = { same = 2, points = 1 }
abilities.reroll = { do = "reroll" }
"""

# Hours of work, in hardly any memory.
ENDLESS = 'dw.dist("100d6kh50", method="sampled", samples=10**9)'


def pairs(changes=None):
    return dw.loads(PAIRS).set(changes or {})


def command(*args, **options):
    """Runs the command that the package installed."""
    return subprocess.run([COMMAND, *args], capture_output=True, timeout=120, **options)


def printed(*args):
    done = command(*args)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def read_csv(text):
    return list(csv.DictReader(io.StringIO(text)))


def mean(design, **options):
    """The exact mean score of a design with one pool."""
    [row] = design.table("scores", **options).exact_rows
    return row["mean"]
