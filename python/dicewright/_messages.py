"""Errors and warnings that are raised on the Python side."""

import sys
import warnings
from collections.abc import Iterable

from dicewright._native import DesignError

WARNING = "warning: "


class DesignWarning(UserWarning):
    """A rule or an argument that has no effect, such as a pattern that can never match."""

    __module__ = "dicewright"


def refusal(cause: str) -> DesignError:
    """An error that reads as the command's do."""
    return DesignError(f"error: {cause}")


def shown(value: object) -> str:
    """A caller's value, short enough for a message."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:60]}…"


def warn(messages: Iterable[str]) -> None:
    """Reports each message at the line that called this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(message.removeprefix(WARNING), DesignWarning, stacklevel=level)
