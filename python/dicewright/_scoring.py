"""Calling a designer's scoring function from the solver's threads."""

from __future__ import annotations

from _thread import get_ident
from contextvars import copy_context

from dicewright._messages import refusal, shown
from dicewright._numbers import number_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, SupportsFloat, TypeAlias

    # Whether a hand holds numbers or texts depends on the design, which no checker can see.
    Score: TypeAlias = Callable[[tuple[Any, ...]], SupportsFloat]


class Scorer:
    """Gives a hand's score as text. The library refuses any that isn't a finite number."""

    def __init__(self, score: Score) -> None:
        if not callable(score):
            raise refusal(f"`score` is a function of a hand, not {shown(score)}")
        self._score = score
        # The caller's context holds its decimal precision, and the notebook cell to print in.
        self._context = copy_context()
        self._thread: int | None = None

    def __call__(self, hand: tuple[int | str, ...]) -> str:
        self._thread = get_ident()
        try:
            score = self._context.run(self._score, hand)
        finally:
            self._thread = None
        return str(score) if type(score) is int else number_text(score) or repr(score)

    def interrupt(self) -> None:
        """Passes a Ctrl-C on to the call under way, which may be in an endless loop."""
        from ctypes import c_ulong, py_object, pythonapi

        if (thread := self._thread) is not None:
            pythonapi.PyThreadState_SetAsyncExc(c_ulong(thread), py_object(KeyboardInterrupt))
