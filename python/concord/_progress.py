"""The line that shows how far long work has come."""

import sys
import time
from collections.abc import Callable

from . import _values

#: None shows a line in a terminal or a notebook. A function gets the part that is done, and what is being done.
Progress = bool | Callable[[float, str], object] | None

QUIET_SECONDS = 1.0


class ProgressLine:
    def __init__(self, progress: Progress) -> None:
        if progress is None:
            progress = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        if not isinstance(progress, bool) and not callable(progress):
            raise _values.refusal("progress", "True, False, None or a function", progress)
        self._progress = progress
        self._start = time.monotonic()
        self._width = 0

    def show(self, done: float, status: str) -> None:
        seconds = time.monotonic() - self._start
        if callable(self._progress):
            self._progress(done, status)
        elif self._progress and seconds > QUIET_SECONDS:
            line = f"{status or 'computing'}: {done:.0%}, {seconds:.0f} s"
            print("\r" + line.ljust(self._width), end="", file=sys.stderr, flush=True)
            self._width = max(self._width, len(line))

    def __enter__(self) -> "ProgressLine":
        return self

    def __exit__(self, *details: object) -> None:
        if self._width:
            print("\r" + " " * self._width + "\r", end="", file=sys.stderr, flush=True)
