#!/usr/bin/env python3
"""Times every model beside sasmodels, at its defaults and 1,000 points, and prints the table of docs/benchmarks.md."""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from compare import HERE, fastest_of_each, print_heading, print_row

STUDY = """format = 1
kind = "scattering"
[datasets.curve]
model = "{}"
q = {{ from = 0.001, to = 0.5, points = 1000, spacing = "log" }}
parameters = {{ background = 0 }}
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*")
    parser.add_argument("--cli", default=str(HERE.parent / "build/bin/concord-cli"))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--under", type=float, default=2, help="list the models whose ratio is under this")
    options = parser.parse_args()
    models = options.models or sorted(path.stem for path in (HERE.parent / "resources/models").glob("*.model"))
    print_heading("model", "peer, ms", "Concord, ms", "ratio", "curves differ")
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        study = Path(folder) / "study.toml"
        for model in models:
            study.write_text(STUDY.format(model))
            rival = [sys.executable, str(HERE / "peer.py"), "run", str(study)]
            command = [options.cli, "run", str(study), "--device", "cpu", "--threads", "1"]
            peer, ours = fastest_of_each([rival, command], options.repeats)
            ratios.append(peer.compute / ours.compute)
            if ratios[-1] < options.under:
                difference = np.abs(peer.curve - ours.curve) / np.maximum(np.abs(ours.curve), 1e-300)
                times = (f"{1e3 * timing.compute:.2f}" for timing in (peer, ours))
                print_row(model, *times, f"{ratios[-1]:.2g}×", f"{difference.max():.0e}")
    print(f"\nGeometric mean of {len(ratios)}: {geometric_mean(ratios):.3g}×")


if __name__ == "__main__":
    main()
