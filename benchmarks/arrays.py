#!/usr/bin/env python3
"""Times `concord-cli array` beside NumPy and a plain copy, and prints the tables of docs/benchmarks.md."""

import argparse
import json
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from compare import print_heading, print_row
from numpy.typing import NDArray

Floats = NDArray[np.floating]
BLOCK = (200, 300, 500)

# A child's peak memory starts from its parent's, so a small process stands between.
MEASURED_RUN = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
"""


@dataclass
class Case:
    expression: str
    in_numpy: Callable[[Floats], Floats]
    shape: tuple[int, ...] = BLOCK


def flattened_maximum(a: Floats) -> Floats:
    planes, rows, columns = a.shape
    running: Floats = np.maximum.accumulate(a.transpose(1, 2, 0).reshape(rows, -1), axis=1)
    return running.reshape(rows, columns, planes).transpose(2, 0, 1)


USUAL = [
    Case("a[1:, ::2, ::-1]", lambda a: a[1:, ::2, ::-1]),
    Case("transpose(a, axes=(2, 0, 1))", lambda a: a.transpose(2, 0, 1)),
    Case("cumsum(a, axes=0)", lambda a: a.cumsum(0)),
    Case("cumsum(a, axes=2)", lambda a: a.cumsum(2)),
    Case('cumsum(a, mode="sequential")', lambda a: a.cumsum(0).cumsum(1).cumsum(2)),
    Case('cummax(a, axes=(2, 0), mode="flattened")', flattened_maximum),
    Case("sum(a[:, ::2], axes=(0, 2))", lambda a: a[:, ::2].sum((0, 2))),
]
OTHERS = [
    Case("cumsum(a, axes=0)[::40]", lambda a: a.cumsum(0)[::40]),
    Case("(a - mean(a, axes=0)) * 2", lambda a: (a - a.mean(0)) * 2),
    Case("sum(a, axes=0)", lambda a: a.sum(0)),
    Case("cumsum(transpose(a), axes=1)", lambda a: a.T.cumsum(1)),
    Case("transpose(a)", lambda a: a.T, (4096, 8192)),
    Case('cumsum(a, mode="sequential")', lambda a: a.cumsum(0).cumsum(1), (10_000_000, 3)),
    Case("cumprod(a + 0.5)", lambda a: (a + 0.5).cumprod(), (30_000_000,)),
]


def compare(case: Case, cli: list[str], repeats: int, folder: Path) -> float:
    a = np.random.default_rng(1).random(case.shape, np.float32)
    np.save(folder / "a.npy", a)
    files = [f"a={folder}/a.npy", "--out", f"{folder}/b.npy", "--report", f"{folder}/report.json"]
    command = [sys.executable, "-S", "-c", MEASURED_RUN, cli[0], "array", case.expression, *files, *cli[1:]]
    rounds = []
    for _ in range(repeats):
        peak = float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        ours = json.loads((folder / "report.json").read_text())["seconds"]["compute"]
        peer = timeit.timeit(lambda: np.ascontiguousarray(case.in_numpy(a)), number=1)
        rounds.append((ours, peer, timeit.timeit(a.copy, number=1), peak))
    ours, peer, copy, peak = np.min(rounds, axis=0)

    found = np.load(folder / "b.npy")
    if not np.allclose(found, case.in_numpy(a.astype(np.float64)), rtol=1e-3, atol=1e-6):
        sys.exit(f"{case.expression} differs from NumPy's result in float64")
    print_row(
        f"`{case.expression}`" + ("" if case.shape == BLOCK else ", " + " × ".join(f"{n:,}" for n in case.shape)),
        f"{1e3 * peer:.0f}",
        f"{1e3 * ours:.1f}",
        f"{peer / ours:.1f}×",
        f"{ours / copy:.1f}",
        f"{(peak - a.nbytes - found.nbytes) / 1e6:.0f}",
    )
    return float(peer / ours)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default=str(Path(__file__).parent.parent / "build/bin/concord-cli"))
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    cli = [options.cli, "--device", options.device, "--threads", "1"]
    with tempfile.TemporaryDirectory() as folder:
        for cases in (USUAL, OTHERS):
            print_heading("expression", "NumPy, ms", "Concord, ms", "ratio", "copies", "extra MB")
            ratios = [compare(case, cli, options.repeats, Path(folder)) for case in cases]
            print(f"\nGeometric mean: {geometric_mean(ratios):.2g}×")


if __name__ == "__main__":
    main()
