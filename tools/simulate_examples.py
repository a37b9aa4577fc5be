#!/usr/bin/env python3
"""Writes the data of resources/examples: sasmodels' curves and a closed form, with seeded noise. Run it at the root."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sasmodels.direct_model import Iq

Array = NDArray[np.floating[Any]]


def smeared(model: str, q: Array, dq: Array, parameters: dict[str, float]) -> Array:
    """Pinhole resolution by its definition: a Gaussian from -2.5 to +3 widths."""
    nodes, weights = np.polynomial.legendre.leggauss(60)
    offsets = 0.25 + 2.75 * nodes
    weights = weights * np.exp(-(offsets**2) / 2)
    samples = Iq(model, np.abs(q[:, None] + dq[:, None] * offsets).ravel(), **parameters)
    return np.asarray(samples.reshape(q.size, -1) @ weights / weights.sum())


def write(name: str, model: str, q: Array, parameters: dict[str, float]) -> None:
    dq = np.hypot(0.0005, 0.03 * q)
    exact = smeared(model, q, dq, parameters)
    error = np.hypot(0.012 * exact, 0.012 * np.sqrt(exact))
    noisy = exact + error * np.random.default_rng(1).standard_normal(q.size)
    values = ", ".join(f"{key} = {value}" for key, value in parameters.items())
    header = f"Simulated data, not a measurement: {model} with noise.\n{values}\nq (1/A)  I (1/cm)  dI  dq"
    np.savetxt(Path("resources/examples") / name, np.column_stack([q, noisy, error, dq]), fmt="%.5e", header=header)


def write_membrane() -> None:
    """A passive membrane's closed form, for a pulse from 20 to 60 ms."""
    t = np.arange(400)[:, None] * 0.25e-3
    rise, fall = (1 - np.exp(-np.maximum(t - start, 0) * 12e-9 / 180e-12) for start in (0.02, 0.06))
    v = -0.068 + (rise - fall) * np.array([-100e-12, 50e-12, 200e-12]) / 12e-9
    noisy = v + 0.4e-3 * np.random.default_rng(2).standard_normal(v.shape)
    header = "Simulated data, not a measurement: C = 180 pF, g_leak = 12 nS, rest = -68 mV.\nt (s), then v (V) of each"
    np.savetxt("resources/examples/membrane.csv", np.hstack([t, noisy]), fmt="%.5f", delimiter=",", header=header)


def main() -> None:
    micelles = {"sld": 1, "sld_solvent": 6.3, "radius": 62, "volfraction": 0.24, "background": 0.05}
    micelles |= {"radius_pd": 0.07, "radius_pd_n": 35}
    write("micelles.dat", "sphere@hardsphere", np.geomspace(0.004, 0.3, 130), micelles)
    rods = {"scale": 0.01, "sld": 2, "sld_solvent": 6.3, "radius": 24, "length": 350, "background": 0.01}
    write("rods.dat", "cylinder", np.geomspace(0.003, 0.35, 120), rods)
    write_membrane()


if __name__ == "__main__":
    main()
