#!/usr/bin/env python3
"""Times concord-cli beside sasmodels and bumps, turn about, and prints the tables of docs/benchmarks.md."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, geometric_mean, median

import numpy as np
from numpy.typing import NDArray

HERE = Path(__file__).parent
FITS = [HERE.parent / "resources/examples" / name for name in ("micelles.toml", "rods.toml")]


@dataclass
class Timing:
    compute: float
    compile: float
    whole: float
    megabytes: float
    curve: NDArray[np.float64]
    spikes: int


def read_curve(folder: Path) -> NDArray[np.float64]:
    with next(folder.glob("*.csv")).open() as table:
        return np.loadtxt(table, delimiter=",", usecols=table.readline().strip().split(",").index("I"))


def measure(command: list[str], *, cold: bool = False) -> Timing:
    with tempfile.TemporaryDirectory() as out:
        environment = dict(os.environ) | ({"XDG_CACHE_HOME": out} if cold else {})
        start = time.perf_counter()
        child = subprocess.Popen([*command, "--out", out], stdout=subprocess.DEVNULL, env=environment)
        _, status, usage = os.wait4(child.pid, 0)
        whole = time.perf_counter() - start
        if status != 0:
            sys.exit(f"failed: {' '.join(command)}")
        run = json.loads((Path(out) / "run.json").read_text())
        curve = np.empty(0) if "spikes" in run else read_curve(Path(out))
    seconds, spikes = run["seconds"], sum(run.get("spikes", {}).values())
    return Timing(seconds["compute"], seconds.get("compile", 0), whole, usage.ru_maxrss / 1024, curve, spikes)


def fastest_of_each(commands: list[list[str]], repeats: int) -> list[Timing]:
    rounds = [[measure(command) for command in commands] for _ in range(repeats)]
    return [min(timings, key=lambda timing: timing.compute) for timings in zip(*rounds, strict=True)]


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row("---", *["---:"] * (len(cells) - 1))


def against_peer(cli: list[str], verb: str, studies: list[Path], repeats: int) -> None:
    print_heading(verb, "peer, ms", "Concord, ms", "ratio", "whole command", "MB", "first compile, ms", "curves differ")
    ratios = []
    for study in studies:
        command = [cli[0], verb, str(study), *cli[1:], "--threads", "1"]
        on_opencl = ["--opencl"] if cli[-1].startswith("opencl") else []
        rival = [sys.executable, str(HERE / "peer.py"), verb, str(study), *on_opencl]
        peer, ours = fastest_of_each([rival, command], repeats)
        ratios.append(peer.compute / ours.compute)
        print_row(
            study.stem,
            f"{1e3 * peer.compute:.1f}",
            f"{1e3 * ours.compute:.2f}",
            f"{ratios[-1]:.3g}×",
            f"{peer.whole / ours.whole:.2g}×",
            f"{ours.megabytes:.0f}",
            f"{1e3 * measure(command, cold=True).compile:.0f}",
            f"{np.abs(ours.curve / peer.curve - 1).max():.0e}",
        )
    print(f"\nGeometric mean: {geometric_mean(ratios):.3g}×")


def across_threads(cli: str, repeats: int) -> None:
    """Two separate one-thread programs at once show the most that the machine's two cores can give."""
    print_heading("run", "one thread, s", "two threads", "two programs")
    for study in sorted((HERE / "threads").glob("*.toml")):
        one, two = ([cli, "run", str(study), "--threads", count] for count in "12")
        rounds = []
        for _ in range(repeats):
            alone, shared = measure(one).compute, measure(two).compute
            with ThreadPoolExecutor(2) as pool:
                side_by_side = fmean(timing.compute for timing in pool.map(measure, [one, one]))
            rounds.append((alone, alone / shared, 2 * alone / side_by_side))
        seconds, threads, programs = map(median, zip(*rounds, strict=True))
        print_row(study.stem, f"{seconds:.2f}", f"{threads:.2f}×", f"{programs:.2f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default=str(HERE.parent / "build/bin/concord-cli"))
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--repeats", type=int, default=11)
    options = parser.parse_args()
    cli = [options.cli, "--device", options.device]
    against_peer(cli, "run", sorted((HERE / "curves").glob("*.toml")), options.repeats)
    against_peer(cli, "fit", FITS, options.repeats)
    if options.device == "cpu":
        across_threads(options.cli, options.repeats)


if __name__ == "__main__":
    main()
