#!/usr/bin/env python3
"""Times one call of a model from Python beside sasmodels', and prints the table of docs/benchmarks.md."""

import timeit
from collections.abc import Callable
from functools import partial

import numpy as np
from sasmodels.core import load_model
from sasmodels.direct_model import call_kernel

import concord

Q = np.geomspace(0.001, 0.5, 100)
CALLS: list[tuple[str, dict[str, float]]] = [
    ("sphere", {"radius": 60}),
    ("sphere", {"radius": 60, "radius_pd": 0.1, "radius_pd_n": 35}),
    ("cylinder", {"radius": 20, "length": 400}),
]


def microseconds(*calls: Callable[[], object]) -> list[float]:
    """They take turns, and the fastest round of each counts."""
    rounds = [[timeit.timeit(call, number=500) / 500 * 1e6 for call in calls] for _ in range(11)]
    return [min(times) for times in zip(*rounds, strict=True)]


def main() -> None:
    print("| model | peer, µs | Concord, µs | ratio | with a slope, µs | curves differ |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    for name, parameters in CALLS:
        model = concord.Model(name, threads=1)
        theirs = partial(call_kernel, load_model(name, platform="dll").make_kernel([Q]), parameters)
        ours = partial(model, Q, **parameters)
        peer, own, slope = microseconds(theirs, ours, partial(model.jacobian, Q, ["radius"], **parameters))
        label = name + (", 35 sizes" if "radius_pd" in parameters else "")
        difference = np.abs(ours() / theirs() - 1).max()
        print(f"| {label} | {peer:.0f} | {own:.1f} | {peer / own:.1f}× | {slope:.1f} | {difference:.0e} |")


if __name__ == "__main__":
    main()
