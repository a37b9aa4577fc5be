#!/usr/bin/env python3
"""Runs each benchmark at its size and at ten times that, and prints the table of growth in docs/benchmarks.md."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from arrays import MEASURED_RUN, USUAL
from compare import FITS, HERE, print_heading, print_row
from layers import Case

# Writes the input for a factor into a folder, and gives concord-cli's arguments.
Work = Callable[[int, Path], list[str]]


def scaled(text: str, pattern: str, factor: float) -> str:
    def times(match: re.Match[str]) -> str:
        number = float(match[2]) * factor
        return match[1] + (str(round(number)) if match[2].isdigit() else f"{number:g}")

    return re.sub(f"({pattern})([0-9.]+)", times, text)


def command_for(verb: str, text: str, folder: Path) -> list[str]:
    (folder / "s.toml").write_text(text)
    return [verb, str(folder / "s.toml"), "--out", str(folder)]


def more_points(study: Path, factor: int, folder: Path) -> list[str]:
    return command_for("run", scaled(scaled(study.read_text(), "points = ", factor), "pixels = ", factor**0.5), folder)


def more_data(study: Path, factor: int, folder: Path) -> list[str]:
    data = np.loadtxt(study.with_suffix(".dat"))
    rows = np.linspace(0, len(data) - 1, factor * len(data))
    columns = [np.interp(rows, np.arange(len(data)), column) for column in data.T]
    np.savetxt(folder / f"{study.stem}.dat", np.transpose(columns))
    return command_for("fit", study.read_text(), folder)


def more_neurons(study: Path, factor: int, folder: Path) -> list[str]:
    """Each keeps its number of synapses."""
    text = scaled(study.read_text(), r"size = |cells\[:?", factor)
    return command_for("run", scaled(text, r"\bp = ", 1 / factor), folder)


def more_time(study: Path, factor: int, folder: Path) -> list[str]:
    return command_for("run", scaled(study.read_text(), 'duration = "', factor), folder)


def more_images(case: Case, factor: int, folder: Path) -> list[str]:
    random = np.random.default_rng(0)
    np.save(folder / "frames.npy", 0.3 * random.standard_normal((factor * case.batch, case.side, case.side, 3)))
    weights = random.standard_normal((1, 1, 1, case.features, case.patch, case.patch, 3))
    np.save(folder / "w.npy", weights / np.sqrt(3) / case.patch)
    return [*command_for("run", scaled(case.study(), "batch = ", factor), folder), "--precision", "single"]


def more_elements(expression: str, factor: int, folder: Path) -> list[str]:
    np.save(folder / "a.npy", np.ones((200 * factor, 300, 500), np.float32))
    files = ["--out", str(folder / "b.npy"), "--report", str(folder / "run.json")]
    return ["array", expression, f"a={folder / 'a.npy'}", *files]


def all_work() -> Iterator[tuple[str, str, Work]]:
    for study in sorted(HERE.glob("curves/*.toml")):
        yield study.stem, "points", partial(more_points, study)
    for study in FITS:
        yield f"fit of {study.stem}", "points", partial(more_data, study)
    for study in sorted(HERE.glob("networks/*.toml")):
        yield study.stem, "neurons", partial(more_neurons, study)
        yield study.stem, "time", partial(more_time, study)
    for case in (Case(1, 128, 4, 128, 16), Case(8, 32, 2, 64, 8)):
        yield f"sparse coding of {case.side}²", "images", partial(more_images, case)
    for usual in USUAL:
        yield f"`{usual.expression}`", "elements", partial(more_elements, usual.expression)


def measure(cli: str, work: Work, factor: int) -> tuple[float, float]:
    """The seconds to build and compute, at best, and the peak bytes."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-c", MEASURED_RUN, cli, *work(factor, Path(folder)), "--threads", "1"]
        times: list[float] = []
        while len(times) < 5 and sum(times) < 0.15:
            peak = float(subprocess.run(command, check=True, capture_output=True).stdout)
            seconds = json.loads((Path(folder) / "run.json").read_text())["seconds"]
            times.append(seconds["build"] + seconds["compute"])
    return min(times), peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a pattern for the names")
    parser.add_argument("--cli", default=str(HERE.parent / "build/bin/concord-cli"))
    options = parser.parse_args()
    print_heading("benchmark", "ten times the", "takes", "memory")
    for name, what, work in all_work():
        if re.search(options.only, f"{name} {what}"):
            (time, peak), (longer, higher) = (measure(options.cli, work, factor) for factor in (1, 10))
            print_row(name, what, f"{longer / time:.1f}×", f"{higher / peak:.1f}×")


if __name__ == "__main__":
    main()
