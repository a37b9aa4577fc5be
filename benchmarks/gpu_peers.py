#!/usr/bin/env python3
"""Times a GPU's sparse coding beside PyTorch's, and its scans beside CuPy's, where those are installed."""

import argparse
import importlib
import json
import math
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from layers import STEPS, TAU, THRESHOLD, Array, Case, write_case


def installed(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        print(f"There is no {name} here.")
        return None


def least_seconds(work: Callable[[], object]) -> float:
    """The first call lets a library choose its kernels."""
    return min(timeit.repeat(work, number=1, repeat=4)[1:])


def concord_seconds(command: list[str], report: Path) -> float:
    def once() -> float:
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return float(json.loads(report.read_text())["seconds"]["compute"])

    return min(once() for _ in range(3))


def code_in_torch(torch: Any, case: Case, frames: Array, weights: Array) -> Array:
    """From the host's arrays to the host's, in float32 throughout."""
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cudnn.benchmark = True
    place = "cuda" if torch.cuda.is_available() else "cpu"
    images, patches = (torch.as_tensor(a, device=place).movedim(3, 1) for a in (frames, weights))
    spacing = (None, case.stride, (case.patch - case.stride) // 2)
    potential = torch.zeros_like(torch.conv2d(images, patches, *spacing))
    activity, decay = potential, math.exp(-1 / TAU)
    for _ in range(STEPS):
        drive = torch.conv2d(images - torch.conv_transpose2d(activity, patches, *spacing), patches, *spacing)
        potential = torch.lerp(drive + activity, potential, decay)
        activity = torch.relu(potential - THRESHOLD)
    found: Array = activity.movedim(1, 3).cpu().numpy()
    return found


def compare_layers(options: argparse.Namespace, folder: Path) -> None:
    case = Case(1, 16, 4, 8, 8) if options.small else Case(1, 128, 4, 128, 16)
    frames, weights = write_case(case, 1, folder)
    command = [options.cli, "run", str(folder / "s.toml"), "--out", str(folder), "--precision", "single"]
    ours = concord_seconds([*command, "--device", options.device], folder / "run.json")
    print(f"sparse coding: {1e6 * ours / STEPS:.1f} us a step")
    if torch := installed("torch"):
        expected = code_in_torch(torch, case, frames, weights)
        if not np.allclose(np.load(folder / "code.A.npy"), expected, atol=1e-3):
            sys.exit("the sparse code differs from PyTorch's")
        peer = least_seconds(lambda: code_in_torch(torch, case, frames, weights))
        where = torch.cuda.get_device_name() if torch.cuda.is_available() else "the processor"
        print(f"  {peer / ours:.2f} times as fast as PyTorch on {where}")


def compare_scans(options: argparse.Namespace, folder: Path) -> None:
    """Each time is from the host's memory back to it."""
    a = np.random.default_rng(1).random((3, 40, 500) if options.small else (200, 300, 500), np.float32)
    np.save(folder / "a.npy", a)
    files = [f"a={folder}/a.npy", "--out", f"{folder}/b.npy", "--report", f"{folder}/report.json"]

    def ours(expression: str) -> float:
        command = [options.cli, "array", expression, *files, "--device", options.device]
        return concord_seconds(command, folder / "report.json")

    cupy = installed("cupy")
    copy = ours("-a")
    for axis in (0, 2):
        seconds = ours(f"cumsum(a, axes={axis})")
        if not np.allclose(np.load(folder / "b.npy"), a.cumsum(axis, np.float64), rtol=1e-5):
            sys.exit("a scan differs from NumPy's")
        print(f"scan of axis {axis}: {1e3 * seconds:.1f} ms, or {seconds / copy:.2f} copies through the device")
        if cupy:
            peer = least_seconds(lambda axis=axis: cupy.asarray(a).cumsum(axis).get())  # type: ignore[misc]
            print(f"  {peer / seconds:.2f} times as fast as CuPy")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default=str(Path(__file__).parent.parent / "build/bin/concord-cli"))
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--small", action="store_true", help="only shows that it works")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        compare_layers(options, Path(folder))
        compare_scans(options, Path(folder))


if __name__ == "__main__":
    main()
