"""Exceptions and warnings."""

import sys
import warnings
from collections.abc import Iterable
from types import FrameType


class InputError(ValueError):
    """A mistake in what was given. The message is the command line's."""


class ComputeError(RuntimeError):
    """Valid input that could not be computed or saved."""


class ConcordWarning(UserWarning):
    """A result that may be wrong, or input that may not be what was meant."""


class UnknownName(InputError, KeyError):
    """It is a KeyError too, as a mapping's must be."""

    def __str__(self) -> str:
        return str(self.args[0])


def unknown_name(what: str, name: object, known: Iterable[str]) -> UnknownName:
    return UnknownName(f"there is no {what} {name!r}; there are: {', '.join(known) or 'none'}")


def warn(messages: Iterable[str]) -> None:
    """Each warning names the first line outside this package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(message, ConcordWarning, stacklevel=level)
