"""Measured curves and images."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core, _plots, _values
from ._display import Rows, Tabular
from ._errors import InputError, warn
from ._values import File, Reals

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLUMNS = ("q", "I", "dI", "dq", "slit_length", "slit_width", "qx", "qy", "dq_along", "dq_across", "z", "accepted_q")
#: For each kind of points, the columns that it needs and those that it may have, besides I and dI.
KINDS = [
    ({"q"}, {"dq", "slit_length", "slit_width"}),
    ({"qx", "qy"}, set()),
    ({"qx", "qy", "dq_along", "dq_across"}, set()),
    ({"z"}, {"accepted_q"}),
]


def checked_columns(given: dict[str, ArrayLike | None]) -> dict[str, Reals]:
    columns = {name: _values.reals(name, values) for name, values in given.items() if values is not None}
    if "I" not in columns:
        raise InputError("data need I")
    names = columns.keys() - {"I", "dI"}
    if not any(needed <= names <= needed | optional for needed, optional in KINDS):
        raise InputError(
            f"the columns {', '.join(columns)} do not belong together; give q (with dq or a slit), "
            "qx and qy (with dq_along and dq_across), or z (with accepted_q)"
        )
    shape = columns["I"].shape
    if len(shape) != 1 and "qx" not in columns:
        raise InputError(f"I has the shape {shape}, and a curve has one axis; for an image, give qx and qy")
    for name, values in columns.items():
        if values.shape != shape and (values.ndim > 0 or name in ("q", "qx", "qy", "z")):
            raise InputError(f"{name} has the shape {values.shape}, and I has {shape}; they must be the same")
    return {name: np.broadcast_to(values, shape).flatten() for name, values in columns.items()}


class Data(Tabular):
    """A measured curve, image or SESANS scan. `load` reads them from a file.

    q is in 1/Å. In its place, an image has `qx` and `qy`, and SESANS the spin-echo lengths `z`, in Å. Errors and
    resolutions may be single numbers. As with a file, a curve is sorted, and points that are not finite or have no
    q above 0 are left out. The columns are read-only, and one that is missing is None.
    """

    q: Reals
    I: Reals
    dI: Reals | None
    dq: Reals | None
    slit_length: Reals | None
    slit_width: Reals | None
    qx: Reals | None
    qy: Reals | None
    dq_along: Reals | None
    dq_across: Reals | None
    z: Reals | None
    accepted_q: Reals | None
    title: str
    #: Of I.
    unit: str
    #: What the file says of the sample and the instrument, by paths such as "sample/thickness".
    metadata: dict[str, str | float]
    metadata_units: dict[str, str]

    _measurement: _core.Measurement

    def __init__(
        self,
        q: ArrayLike | None = None,
        I: ArrayLike | None = None,
        dI: ArrayLike | None = None,
        dq: ArrayLike | None = None,
        *,
        slit_length: ArrayLike | None = None,
        slit_width: ArrayLike | None = None,
        qx: ArrayLike | None = None,
        qy: ArrayLike | None = None,
        dq_along: ArrayLike | None = None,
        dq_across: ArrayLike | None = None,
        z: ArrayLike | None = None,
        accepted_q: ArrayLike | None = None,
        title: str = "",
        unit: str = "1/cm",
    ) -> None:
        given = dict(
            zip(
                COLUMNS,
                (q, I, dI, dq, slit_length, slit_width, qx, qy, dq_along, dq_across, z, accepted_q),
                strict=True,
            )
        )
        self._clean(given, {"title": _values.text("title", title), "unit": _values.text("unit", unit)})

    def _clean(self, given: dict[str, ArrayLike | None], facts: dict[str, Any]) -> None:
        columns = checked_columns(given)
        self._hold(_core.Measurement.of(columns, facts).cleaned())
        warn(self._measurement.facts()["warnings"])
        if "q" in columns and (count := np.count_nonzero(columns["q"] <= 0)):
            warn([f"left out {count} point(s) whose q is not above 0"])

    def _hold(self, measurement: _core.Measurement) -> None:
        facts = measurement.facts()
        columns: dict[str, Reals | None] = dict.fromkeys(COLUMNS) | measurement.columns()
        if columns["qx"] is not None and columns["qy"] is not None:
            columns["q"] = magnitudes = np.hypot(columns["qx"], columns["qy"])
            magnitudes.flags.writeable = False
        vars(self).update(
            columns,
            _measurement=measurement,
            title=facts["title"],
            unit=facts["unit"],
            metadata={path: number_or_text(value, is_number) for path, value, _, is_number in facts["metadata"]},
            metadata_units={path: unit for path, _, unit, _ in facts["metadata"] if unit},
        )

    def replace(self, **columns: ArrayLike | None) -> "Data":
        """A copy with other columns, as in `data.replace(I=data.I - background.I)`. None removes one."""
        changed = Data.__new__(Data)
        changed._clean({**self._measurement.columns(), **columns}, self._measurement.facts())
        return changed

    def plot(self) -> "Figure":
        """Draws it with Matplotlib."""
        return _plots.plot_data(self)

    def __len__(self) -> int:
        return len(self.I)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(
            f"data cannot be changed in place; data.replace({name}=...) gives a copy with other columns"
        )

    def __getstate__(self) -> tuple[dict[str, Reals], dict[str, Any]]:
        return self._measurement.columns(), self._measurement.facts()

    def __setstate__(self, state: tuple[dict[str, Reals], dict[str, Any]]) -> None:
        self._hold(_core.Measurement.of(*state))

    def _table(self) -> tuple[str, Rows]:
        rows = [[name, f"{v.min():.6g}", f"{v.max():.6g}"] for name, v in self._measurement.columns().items()]
        return f"{self.title or 'Data'}: {len(self)} points", [["column", "from", "to"], *rows]


def number_or_text(value: str, is_number: bool) -> str | float:
    try:
        return float(value) if is_number else value
    except ValueError:
        return value


def load(file: File) -> list[Data]:
    """Every curve or image of a data file, in any format that Concord reads."""
    path = _values.path(file)
    first = _core.Measurement.read(path, 0)
    entries = []
    for measurement in [first, *(_core.Measurement.read(path, k) for k in range(1, first.facts()["entries"]))]:
        entries.append(Data.__new__(Data))
        entries[-1]._hold(measurement)
        warn(measurement.facts()["warnings"])
    return entries
