#!/usr/bin/env python3
"""Asks sasmodels for the known values at the end of each model file, and for tests/data/known_values.json.

The particles are small enough, at these q, for its fixed quadrature to have converged.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from sasmodels import core, direct_model

ROOT = Path(__file__).parents[1]
HEADING = "# From sasmodels 1.1.0, by tools/known_values.py.\n"
Q = [0.002, 0.013, 0.047, 0.09, 0.15]
QX, QY = [0.03, -0.11, 0.0, 0.07], [0.05, 0.02, -0.09, 0.0]
SHAPES = ["gaussian", "lognormal", "schulz", "uniform", "rectangle", "boltzmann"]
Values = dict[str, Any]


def kernel_for(model: str, *points: list[float]) -> Any:
    return core.load_model(model, dtype="double", platform="dll").make_kernel([np.array(x) for x in points])


def intensities(model: str, values: Values, *points: list[float]) -> list[float]:
    return [float(value) for value in direct_model.call_kernel(kernel_for(model, *points), values, 0)]


def known_set(model: str, name: str, values: Values, q: list[float], vectors: list[list[float]], modes: int) -> str:
    lines = [f'known "{name}"']
    for key, value in values.items():
        fits = len(lines[-1]) + len(f", {key} {value},") <= 120
        lines[-1] += f", {key} {value}" if fits else ","
        lines += [] if fits else [f"    {key} {value}"]
    values = values | {"scale": 1, "background": 0}
    lines += [f"known_intensity {i:.13g}, q {x}" for i, x in zip(intensities(model, values, q), q, strict=True)]
    for i, qx, qy in zip(intensities(model, values, *vectors), *vectors, strict=True):
        lines.append(f"known_intensity {i:.13g}, qx {qx}, qy {qy}")
    for mode in range(1, modes + 1):
        *_, radius, _, ratio = direct_model.call_Fq(kernel_for(model, q), values | {"radius_effective_mode": mode}, 0)
        lines.append(f"known_radius {radius:.13g}, mode {mode}")
        lines += [f"known_volume_ratio {ratio:.13g}"] if mode == modes else []
    return "\n".join(lines) + "\n"


def mixed_values(model: str) -> Values:
    """Every parameter off its default, and the first and the last size with a distribution."""
    generator = np.random.default_rng(list(model.encode()))
    ranges = {"volume": (8, 60), "sld": (-0.5, 7), "orientation": (-170, 170)}
    parameters = [p for p in core.load_model_info(model).parameters.kernel_parameters if not p.choices]
    values: Values = {
        p.id: round(generator.uniform(*ranges.get(p.type, (0.7 * p.default, 1.3 * p.default))), 3) for p in parameters
    }
    sizes = [p.id for p in parameters if p.type == "volume" and p.polydisperse]
    for points, size in zip((5, 7), sizes[:1] + sizes[-1:], strict=False):
        values |= {f"{size}_pd": 0.2, f"{size}_pd_n": points}
    return values


def rewrite_model(path: Path) -> None:
    model = path.stem
    modes = len(core.load_model_info(model).radius_effective_modes or [])
    defaults = known_set(model, "defaults", {}, [0.002, 0.02, 0.1], [[0.1, -0.02], [0.1, 0.01]], min(modes, 1))
    mixed = known_set(model, "mixed", mixed_values(model), [0.013, 0.06, 0.15], [QX[:2], QY[:2]], modes)
    path.write_text(f"{path.read_text().split(HEADING)[0].rstrip()}\n\n{HEADING}{defaults}{mixed}")


def case(model: str, values: Values, *, is_2d: bool = False) -> Values:
    points = {"qx": QX, "qy": QY} if is_2d else {"q": Q}
    return {"model": model, "values": values, **points, "I": intensities(model, values, *points.values())}


def combined_cases() -> list[Values]:
    """What no model file holds: the shapes of distributions, and P@S."""
    wide = {"radius_polar": 20, "radius_equatorial": 45, "radius_polar_pd": 0.2, "radius_polar_pd_n": 7}
    return [case("sphere", {"radius_pd": 0.4, "radius_pd_n": 20, "radius_pd_type": shape}) for shape in SHAPES] + [
        case("ellipsoid@hardsphere", wide | {"structure_factor_mode": 1}),
        case("sphere@hardsphere", {"radius_effective_mode": 0, "radius_effective": 70, "volfraction": 0.35}),
        case("vesicle@hardsphere", {"radius": 30, "thickness": 12, "volfraction": 0.1}),
        case("hollow_cylinder@hardsphere", {"length": 70, "volfraction": 0.1, "theta": 40}, is_2d=True),
    ]


def main() -> None:
    for path in (ROOT / "resources/models").glob("*.model"):
        rewrite_model(path)
    cases = ",\n".join(json.dumps(found) for found in combined_cases())
    (ROOT / "tests/data/known_values.json").write_text(f"[\n{cases}\n]\n")


if __name__ == "__main__":
    main()
