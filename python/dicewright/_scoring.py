"""Calling a designer's scoring function from the solver's threads."""

from __future__ import annotations

import atexit
import time
from _thread import get_ident
from contextvars import copy_context
from weakref import WeakSet

from dicewright._messages import refusal, shown
from dicewright._numbers import number_text, without_noise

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
        self._ending: type[BaseException] | None = None
        SCORERS.add(self)

    def __call__(self, hand: tuple[int | str, ...]) -> str:
        try:
            self._thread = get_ident()
            if self._ending:
                raise self._ending
            score = self._context.run(self._score, hand)
            if type(score) is int:
                return str(score)
            return number_text(without_noise(score)) or repr(score)
        finally:
            self._thread = None

    def interrupt(self, ending: type[BaseException] = KeyboardInterrupt) -> None:
        """Raises `ending` in later calls, and in any under way, which may be in an endless loop."""
        self._ending = ending
        if self._thread is not None:
            from ctypes import c_ulong, py_object, pythonapi

            # The call may have ended during that import.
            if (thread := self._thread) is not None:
                pythonapi.PyThreadState_SetAsyncExc(c_ulong(thread), py_object(ending))


SCORERS: WeakSet[Scorer] = WeakSet()


@atexit.register
def end_calls() -> None:
    """Python kills the threads that outlive it, and to kill the solver's aborts the process."""
    scorers, deadline = list(SCORERS), time.monotonic() + 0.5
    for scorer in scorers:
        scorer.interrupt(SystemExit)
    while any(scorer._thread for scorer in scorers) and time.monotonic() < deadline:
        time.sleep(0.005)
