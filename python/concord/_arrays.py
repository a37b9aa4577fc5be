"""Array expressions."""

from typing import Any

from numpy.typing import ArrayLike, NDArray

from . import _core, _runtimes, _values
from ._errors import warn
from ._progress import Progress


def array(
    expression: str, /, *, device: str = "cpu", threads: int = 0, progress: Progress = None, **arrays: ArrayLike
) -> NDArray[Any]:
    """Evaluates slices, scans, reductions and arithmetic: `array("cumsum(a[::2] * b, axes=0)", a=a, b=b)`.

    An array in C's order, of float32, float64, int32 or int64, is read where it lies. Any other is copied first.
    """
    text = _values.text("the expression", expression)
    dense = {name: _values.dense(name, values) for name, values in arrays.items()}
    choice = _runtimes.choose(device, None, threads)
    result, warnings = _runtimes.watch(choice, lambda runtime: _core.compute_array(runtime, text, dense), progress)
    warn(warnings)
    return result
