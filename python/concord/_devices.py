"""Lists and tests devices."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from . import _core, _runtimes, _values
from ._errors import warn
from ._progress import Progress


@dataclass(frozen=True)
class Device:
    """`id` is what `device=` takes."""

    id: str
    name: str
    driver: str
    platform: str
    memory_bytes: int | None
    precisions: list[str]
    #: "agrees", "diverges" or "unchecked", as `verify` last found.
    verdict: str
    #: For each precision.
    verdicts: dict[str, str]


@dataclass(frozen=True)
class Verification:
    """What the suite found. It is true if the device agrees with the reference."""

    device: str
    #: "agrees" or "diverges".
    verdict: str
    passed: int
    failed: int
    skipped: int
    #: A line for each model or function that failed, with the parameters at fault.
    failures: list[str]
    #: For a bug report.
    report: str = field(repr=False)

    def __bool__(self) -> bool:
        return self.failed == 0


def devices() -> list[Device]:
    """Every device of this machine. `concord-cli devices` also says why a kind of device is missing."""
    return [Device(**facts) for facts in _core.list_devices()["devices"]]


def verify(
    device: str = "cpu",
    *,
    quick: bool = False,
    precision: str | None = None,
    models: Iterable[str] = (),
    parts: Iterable[str] = (),
    progress: Progress = None,
) -> Verification:
    """Compares a device with the CPU, or the CPU with the interpreter, and warns if they disagree.

    The whole suite, which takes minutes, and the quick one store their verdict. `models` and `parts` narrow the suite.
    """
    choice = _runtimes.choose(device, precision, 0)
    narrowing = _values.texts("models", models), _values.texts("parts", parts)
    found = _runtimes.watch(
        choice,
        lambda runtime: _core.verify_device(runtime, device, choice.precision, bool(quick), *narrowing),
        progress,
    )
    warn(found.pop("warnings"))
    if found["failed"]:
        warn([f"{found['device']} diverges in {found['failed']} case(s), so do not trust its results"])
    return Verification(**found)
