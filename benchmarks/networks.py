#!/usr/bin/env python3
"""Times concord-cli beside Brian 2, turn about, and prints the table of networks in docs/benchmarks.md."""

import argparse
import sys
from pathlib import Path
from statistics import geometric_mean, median

from compare import fastest_of_each, measure, print_heading, print_row

HERE = Path(__file__).parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default=str(HERE.parent / "build/bin/concord-cli"))
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    headings = ("Brian, s", "Concord, s", "ratio", "whole command", "MB", "two threads", "spikes, over Brian's")
    print_heading("network", *headings)
    ratios = []
    for study in sorted((HERE / "networks").glob("*.toml")):
        one, two = ([options.cli, "run", str(study), "--device", options.device, "--threads", n] for n in "12")
        rival = [sys.executable, str(HERE / "brian_peer.py"), str(study)]
        peer, ours = fastest_of_each([rival, one], options.repeats)
        gain = median(measure(one).compute / measure(two).compute for _ in range(3 * options.repeats))
        ratios.append(peer.compute / ours.compute)
        print_row(
            study.stem,
            f"{peer.compute:.2f}",
            f"{ours.compute:.3f}",
            f"{ratios[-1]:.1f}×",
            f"{peer.whole / ours.whole:.0f}×",
            f"{ours.megabytes:.0f}",
            f"{gain:.2f}×",
            f"{ours.spikes / peer.spikes:.2f}" if peer.spikes else "",
        )
    print(f"\nGeometric mean: {geometric_mean(ratios):.1f}×")


if __name__ == "__main__":
    main()
