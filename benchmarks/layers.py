#!/usr/bin/env python3
"""Times sparse coding beside the same sums in NumPy, and prints the table of layers in docs/benchmarks.md."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

os.environ["OPENBLAS_NUM_THREADS"] = "1"
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[np.float32]
STEPS = 200
TAU = 50
THRESHOLD = 0.5


@dataclass
class Case:
    batch: int
    side: int
    stride: int
    features: int
    patch: int

    def study(self) -> str:
        image, cells = f"[{self.side}, {self.side}, 3]", self.side // self.stride
        return f"""format = 1
kind = "network"
run = {{ duration = "{STEPS}*ms", dt = "1*ms", batch = {self.batch} }}
layers.image = {{ kind = "input", shape = {image}, file = "frames.npy" }}
layers.residual = {{ kind = "linear", shape = {image}, phase = 1 }}
[layers.code]
kind = "lca"
shape = [{cells}, {cells}, {self.features}]
phase = 2
tau = "{TAU}*ms"
threshold = {THRESHOLD}
shift = {THRESHOLD}
[connections]
copy = {{ kind = "identity", source = "image", target = "residual" }}
w = {{ source = "code", target = "residual", channel = "inhibit", patch = {[self.patch] * 2}, weights = "w.npy" }}
drive = {{ kind = "transpose", of = "w", source = "residual", target = "code" }}
"""

    def in_numpy(self, frames: Array, weights: Array) -> Array:
        """Each convolution is one product of matrices."""
        s, cells, spans = self.stride, self.side // self.stride, self.patch // self.stride
        border = (self.patch - s) // 2
        matrix = weights.reshape(self.features, -1)
        potential = np.zeros((self.batch * cells * cells, self.features), np.float32)
        activity, decay = potential, np.float32(np.exp(-1 / TAU))
        for _ in range(STEPS):
            patches = (activity @ matrix).reshape(self.batch, cells, cells, spans, s, spans, s * 3)
            sums = np.zeros((self.batch, cells + spans - 1, s, cells + spans - 1, s * 3), np.float32)
            for y, x in np.ndindex(spans, spans):
                sums[:, y : y + cells, :, x : x + cells] += patches[:, :, :, y, :, x].transpose(0, 1, 3, 2, 4)
            whole = sums.reshape(self.batch, self.side + 2 * border, -1, 3)
            residual = np.pad(
                frames - whole[:, border:-border, border:-border], [(0, 0), *[(border, border)] * 2, (0, 0)]
            )
            windows = sliding_window_view(residual, (1, self.patch, self.patch, 3))[:, ::s, ::s]
            potential = decay * potential + (1 - decay) * (windows.reshape(len(potential), -1) @ matrix.T + activity)
            activity = np.maximum(potential - np.float32(THRESHOLD), 0)
        return activity


def compute_seconds(command: list[str], folder: Path, threads: int) -> float:
    subprocess.run([*command, "--threads", str(threads)], check=True, stdout=subprocess.DEVNULL)
    return float(json.loads((folder / "run.json").read_text())["seconds"]["compute"])


def write_case(case: Case, contrast: float, folder: Path) -> tuple[Array, Array]:
    """Writes s.toml, and gives its frames and its weights."""
    random = np.random.default_rng(0)
    frames = (contrast * random.standard_normal((case.batch, case.side, case.side, 3))).astype(np.float32)
    weights = random.standard_normal((case.features, case.patch, case.patch, 3)).astype(np.float32)
    weights /= np.sqrt(np.sum(weights**2, axis=(1, 2, 3), keepdims=True))
    np.save(folder / "frames.npy", frames)
    np.save(folder / "w.npy", weights[None, None, None])
    (folder / "s.toml").write_text(case.study())
    return frames, weights


def row_of(case: Case, contrast: float, options: argparse.Namespace, folder: Path) -> list[str]:
    frames, weights = write_case(case, contrast, folder)
    command = [options.cli, "run", str(folder / "s.toml"), "--out", str(folder), "--precision", "single"]
    command += ["--device", options.device]
    peer, ours, gains = [], [], []
    for _ in range(options.repeats):
        start = time.perf_counter()
        expected = case.in_numpy(frames, weights)
        peer.append(time.perf_counter() - start)
        ours.append(compute_seconds(command, folder, 1))
        gains.append(ours[-1] / compute_seconds(command, folder, 2))
    return [
        f"{case.batch} × {case.side}², {case.features} patches of {case.patch}²",
        f"{100 * np.mean(expected != 0):.1f}%",
        f"{min(peer):.2f}",
        f"{min(ours):.3f}",
        f"{min(peer) / min(ours):.1f}×",
        f"{median(gains):.2f}×",
        f"{np.abs(np.load(folder / 'code.A.npy').ravel() - expected.ravel()).max():.0e}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default=str(Path(__file__).parent.parent / "build/bin/concord-cli"))
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    print(
        "| colour images | active | NumPy, s | Concord, s | ratio | two threads | A differs |\n| --- |" + " ---: |" * 6
    )
    for case in (Case(1, 128, 4, 128, 16), Case(8, 32, 2, 64, 8)):
        for contrast in (1, 0.3):
            with tempfile.TemporaryDirectory() as folder:
                print("|", " | ".join(row_of(case, contrast, options, Path(folder))), "|", flush=True)


if __name__ == "__main__":
    main()
