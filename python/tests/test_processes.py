"""Living in a Python process: imports, threads, forks and Ctrl-C."""

import os
import subprocess
import sys

import pytest
from common import ENDLESS, PAIRS


def run(script):
    """A script's output. One that hangs fails the test."""
    start = f"import dicewright as dw\ndesign = dw.loads({PAIRS!r})\n"
    done = subprocess.run(
        [sys.executable, "-c", start + script], capture_output=True, text=True, timeout=60
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_a_table_needs_no_slow_import():
    script = """
import sys
design.table(score=len).to_csv()
print({"pandas", "numpy", "fractions", "decimal", "html", "ctypes"} & set(sys.modules))
"""
    assert run(script) == "set()\n"


@pytest.mark.parametrize(
    "work",
    [
        ENDLESS,
        "design.table(score=lambda hand: any(False for _ in itertools.count()))",
        f"design.table(score=lambda hand: {ENDLESS})",
    ],
    ids=["solving", "scoring", "solving within scoring"],
)
def test_other_threads_run_and_ctrl_c_stops_the_work(work):
    # The signal is sent by another thread, which has the GIL only if the work lets go of it.
    script = f"""
import itertools, signal, threading, time
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
try:
    {work}
except KeyboardInterrupt:
    print("stopped")
while True:
    before = time.process_time()
    time.sleep(0.2)
    if time.process_time() - before < 0.005:
        break
print(design.table(score=len).name)
"""
    assert run(script) == "stopped\nvalues\n"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")
def test_it_works_after_a_fork():
    script = """
import multiprocessing
def mean(design):
    return design.table("scores", score=sum).rows[0]["mean"]
print(mean(design))
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(mean, [design.set({"pool.sizes": size}) for size in (3, 4)]))
"""
    assert run(script) == "7.0\n[10.5, 14.0]\n"


def test_threads_share_a_design():
    script = """
from concurrent.futures import ThreadPoolExecutor
def mean(times):
    return design.table("scores", score=lambda hand: times * sum(hand)).rows[0]["mean"]
print(list(ThreadPoolExecutor(4).map(mean, range(4))))
"""
    assert run(script) == "[0.0, 7.0, 14.0, 21.0]\n"


def test_python_may_end_while_a_background_thread_is_scoring():
    script = """
import threading, time
begun = threading.Event()
def endless(hand):
    while True:
        begun.set()
        time.sleep(0.001)
threading.Thread(target=lambda: design.table(score=endless), daemon=True).start()
print(begun.wait())
"""
    assert run(script) == "True\n"
