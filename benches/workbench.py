"""Times an edit to the Cribbage design in the workbench, from its request to its new table.

Each edit gives runs new points, so no answer comes from the tables that the server keeps. The
requests are the page's, and the answer has the table's cells and its chart. The command line is
timed beside it, and must give the same numbers.
"""

import http.client
import json
import statistics
import subprocess
import sys
import tempfile
import time
from urllib.parse import urlsplit

import harness

DESIGN = harness.ROOT / "designs" / "cribbage.toml"
TARGET_MS = 100


def post(server: http.client.HTTPConnection, route: str, body: dict[str, object]) -> bytes:
    server.request("POST", f"/api/{route}", json.dumps(body), {"Content-Type": "application/json"})
    response = server.getresponse()
    answer = response.read()
    if response.status != 200:
        sys.exit(f"{route} failed with status {response.status}: {answer!r}")
    return answer


def edit(
    server: http.client.HTTPConnection, text: str, points: int, baseline: str | None
) -> tuple[float, list[str]]:
    """The milliseconds that one edit by a control takes, and the figures of its table."""
    start = time.perf_counter()
    change = {"do": "set", "path": "patterns.run.points", "value": str(points)}
    edited = json.loads(post(server, "edit", {"text": text, "edit": change}))
    post(server, "outline", {"name": DESIGN.name, "text": edited})
    ticket = {"lane": "benchmark", "turn": points}
    question = {"command": "run", "text": edited, "table": "tiers"}
    asking: dict[str, object] = {"ticket": ticket, "question": question, "baseline": baseline}
    view = json.loads(post(server, "table", asking))
    taken = (time.perf_counter() - start) * 1000
    return taken, [cell["text"] for line in view["lines"] for cell in line[1:]]


def measure(binary: str, server: http.client.HTTPConnection, edits: int) -> None:
    text = DESIGN.read_text(encoding="utf-8")
    # A design is on the page before it is edited or pinned.
    opening = {"command": "run", "text": text}
    post(server, "table", {"ticket": {"lane": "opening", "turn": 1}, "question": opening})
    cases = [("an edit", None, 3), ("an edit, with a baseline pinned", text, 3 + edits)]
    for label, baseline, first in cases:
        runs = [edit(server, text, points, baseline) for points in range(first, first + edits)]
        command = [binary, "run", str(DESIGN), "--set", f"patterns.run.points={first}"]
        peer = harness.best_of(command, 3)
        printed = [row[tier] for row in peer.rows() for tier in ("low", "high")]
        if sorted(runs[0][1]) != sorted(printed):
            sys.exit("the workbench's figures differ from the command line's")
        times = [taken for taken, _ in runs]
        median = statistics.median(times)
        print(
            f"{label:<34}median {median:.1f} ms, slowest {max(times):.1f} ms of {edits}"
            f" (target {TARGET_MS} ms); {median / (peer.seconds * 1000):.1f} x `dicewright run`"
        )


def main() -> None:
    given = harness.arguments(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        command = [given.binary, "serve", folder, "--port", "0"]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8"
        ) as process:
            try:
                address = urlsplit(process.stdout.readline().strip() if process.stdout else "")
                if not address.port:
                    sys.exit("the workbench didn't start")
                server = http.client.HTTPConnection("127.0.0.1", address.port)
                measure(given.binary, server, 3 if given.quick else 30)
            finally:
                process.kill()


if __name__ == "__main__":
    main()
