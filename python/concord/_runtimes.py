"""Open devices. A runtime serves one thread at a time, so there are as many as have been needed at once."""

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeVar

from . import _core, _values
from ._errors import InputError
from ._progress import Progress, ProgressLine

T = TypeVar("T")

POLL_SECONDS = 0.1


class Choice(NamedTuple):
    device: str
    precision: str
    threads: int


def choose(device: str, precision: str | None, threads: int) -> Choice:
    return Choice(
        _values.text("device", device),
        "" if precision is None else _values.text("precision", precision),
        _values.whole_number("threads", threads, 0),
    )


class Runtime:
    """`with take(choice) as runtime` lends one."""

    def __init__(self, choice: Choice, is_forked: bool, idle: list["Runtime"]) -> None:
        # A fork copies the state of the parent's thread pool, but not its threads.
        self.core = _core.Runtime(choice.device, choice.precision, 1 if is_forked else choice.threads)
        #: The models' curves that are ready on this device, oldest first, each with its number of points.
        self.curves: dict[Hashable, tuple[_core.Curve, int]] = {}
        self._idle = idle

    def __enter__(self) -> "Runtime":
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        # After anything else its driver may be gone, or it may have been stopped.
        if kind is None or issubclass(kind, InputError):
            self._idle.append(self)


class Pool:
    def __init__(self) -> None:
        self._idle: defaultdict[Choice, list[Runtime]] = defaultdict(list)
        self._is_forked = False
        os.register_at_fork(after_in_child=self._start_afresh)

    def take(self, choice: Choice) -> Runtime:
        idle = self._idle[choice]
        try:
            return idle.pop()
        except IndexError:
            return Runtime(choice, self._is_forked, idle)

    def _start_afresh(self) -> None:
        self._is_forked = self._is_forked or bool(self._idle)
        _core.keep_forever(self._idle)
        self._idle = defaultdict(list)


take = Pool().take


def watch(choice: Choice, work: Callable[[_core.Runtime], T], progress: Progress) -> T:
    """Does the work on a thread of its own, while this one shows its progress and hears Ctrl+C."""
    results: list[T] = []
    errors: list[BaseException] = []
    finished = threading.Event()

    def perform(core: _core.Runtime) -> None:
        try:
            results.append(work(core))
        except BaseException as error:
            errors.append(error)
        finally:
            finished.set()

    with take(choice) as runtime, ProgressLine(progress) as line:
        # It is no daemon, so that the interpreter does not take the engine apart under it.
        worker = threading.Thread(target=perform, args=(runtime.core,), name="concord", daemon=False)
        try:
            worker.start()
            while not finished.wait(POLL_SECONDS):
                line.show(runtime.core.progress(), runtime.core.status())
        except BaseException:
            runtime.core.stop()
            if worker.is_alive():
                finished.wait()
            raise
        if errors:
            raise errors.pop()
    return results[0]
