"""The `dicewright` command."""

import os
import signal
import sys

from dicewright import _native


def main() -> int:
    """Runs the command as its own binary would, and returns its exit code."""
    # Python's handler would only note a Ctrl-C, for after the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A standard stream that is closed would lend its number to the next file that is opened.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(spare, True)
    os.close(spare)
    return _native.command_line(["dicewright", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
