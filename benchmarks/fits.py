#!/usr/bin/env python3
"""Times global search, sampling and a batch beside bumps, and prints the tables of docs/benchmarks.md."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from compare import FITS, HERE, fastest_of_each, measure, print_heading, print_row
from numpy.typing import NDArray


def effective_size(chains: NDArray[np.float64]) -> float:
    """Of the worst parameter, for an array of (generations, chains, parameters). Both programs get this one measure."""
    spectrum = np.fft.rfft(chains - chains.mean(axis=(0, 1)), 2 * len(chains), axis=0)
    covariance = np.fft.irfft(np.abs(spectrum) ** 2, axis=0)[: len(chains)].mean(axis=1)
    correlation = covariance / covariance[0]
    before_first_zero = np.cumprod(correlation > 0, axis=0)
    return float(chains[:, :, 0].size / (2 * (correlation * before_first_zero).sum(axis=0) - 1).max())


def samples_per_second(command: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder)
        subprocess.run([*command, "--method", "mcmc", "--out", folder], check=True, stdout=subprocess.DEVNULL)
        if (out / "chains.npy").exists():
            chains = np.load(out / "chains.npy")
        else:
            table = np.loadtxt(out / "fit.samples.csv", delimiter=",", skiprows=1)
            chains = table[:, :-2].reshape(-1, int(table[:, -1].max()) + 1, table.shape[1] - 2)
        return effective_size(chains) / float(json.loads((out / "run.json").read_text())["seconds"]["compute"])


def time_batch(command: list[str], study: Path, count: int) -> tuple[float, float]:
    """Seconds and peak megabytes, for so many noisy copies of the study's data."""
    data = np.loadtxt(study.with_suffix(".dat"))
    noise = np.random.default_rng(1)
    with tempfile.TemporaryDirectory() as folder:
        for k in range(count):
            frame = data.copy()
            frame[:, 1] += frame[:, 2] * noise.standard_normal(len(data))
            np.savetxt(f"{folder}/{k}.dat", frame, fmt="%.5e", header="q I dI dq")
        start = time.perf_counter()
        batch = ["--each", f"{study.stem}={folder}/*.dat", "--out", f"{folder}/out"]
        _, status, usage = os.wait4(subprocess.Popen([*command, *batch], stdout=subprocess.DEVNULL).pid, 0)
        if status != 0:
            sys.exit("the batch failed")
        return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default=str(HERE.parent / "build/bin/concord-cli"))
    options = parser.parse_args()
    study = FITS[0]
    rival = [sys.executable, str(HERE / "peer.py"), "fit", str(study)]
    ours = [options.cli, "fit", str(study), "--threads", "1"]

    print_heading(study.stem, "bumps", "Concord", "ratio")
    peer, own = (timing.compute for timing in fastest_of_each([[*c, "--method", "de"] for c in (rival, ours)], 2))
    print_row("`de`, s", f"{peer:.3g}", f"{own:.3g}", f"{peer / own:.0f}×")
    peer, own = samples_per_second(rival), samples_per_second(ours)
    print_row("`mcmc`, effective samples a second", f"{peer:.3g}", f"{own:.0f}", f"{own / peer:.0f}×")

    print_heading("files", "whole commands, s", "MB")
    print_row("10, by bumps", f"{sum(measure(rival).whole for _ in range(10)):.1f}", "")
    for count in (100, 1000, 10000):
        seconds, megabytes = time_batch(ours, study, count)
        print_row(f"{count:,}", f"{seconds:.1f}", f"{megabytes:.0f}")


if __name__ == "__main__":
    main()
