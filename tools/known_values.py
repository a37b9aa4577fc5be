#!/usr/bin/env python3
"""Prints tests/data/known_values.json: curves, effective radii and volume ratios from sasmodels.

The particles are small enough, at these q, for its fixed quadrature to have converged.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from sasmodels import core, direct_model

Q = [0.002, 0.013, 0.047, 0.09, 0.15]
QX, QY = [0.03, -0.11, 0.0, 0.07], [0.05, 0.02, -0.09, 0.0]
SHAPES = ["gaussian", "lognormal", "schulz", "uniform", "rectangle", "boltzmann"]
Values = dict[str, Any]


def random_values(info: Any, generator: np.random.Generator) -> Values:
    ranges = {"volume": (8, 60), "sld": (-0.5, 7), "orientation": (-170, 170)}
    values: Values = {"scale": 0.7, "background": 0}
    for parameter in info.parameters.kernel_parameters:
        low, high = ranges.get(parameter.type, (0.7 * parameter.default, 1.3 * parameter.default))
        if not parameter.choices:
            values[parameter.id] = round(generator.uniform(low, high), 3)
    return values


def case(model: str, values: Values, *, is_2d: bool = False) -> Values:
    points = {"qx": QX, "qy": QY} if is_2d else {"q": Q}
    kernel = core.load_model(model, dtype="double", platform="dll").make_kernel([np.array(x) for x in points.values()])
    return {"model": model, "values": values, **points, "I": direct_model.call_kernel(kernel, values, 0).tolist()}


def derived(model: str, values: Values, mode: int) -> list[float]:
    kernel = core.load_model(model, dtype="double", platform="dll").make_kernel([np.array(Q)])
    *_, radius, _, ratio = direct_model.call_Fq(kernel, values | {"radius_effective_mode": mode}, 0)
    return [float(radius), float(ratio)]


def model_cases(model: str, generator: np.random.Generator) -> list[Values]:
    info = core.load_model_info(model)
    values = random_values(info, generator)
    cases = [case(model, values), case(model, values, is_2d=True)]
    sizes = [p.id for p in info.parameters.kernel_parameters if p.type == "volume" and p.polydisperse]
    spreads = [{f"{size}_pd": 0.2, f"{size}_pd_n": 5 + i} for i, size in enumerate(sizes)]
    if spreads:
        values = values | spreads[0] | spreads[-1]
        modes = range(1, 1 + len(info.radius_effective_modes or []))
        cases.append(case(model, values) | {"derived": [derived(model, values, mode) for mode in modes]})
    return cases


def main() -> None:
    generator = np.random.default_rng(1)
    models = sorted(path.stem for path in (Path(__file__).parents[1] / "resources/models").glob("*.model"))
    cases = [found for model in models for found in model_cases(model, generator)]
    for shape in SHAPES:
        cases.append(case("sphere", {"radius_pd": 0.4, "radius_pd_n": 20, "radius_pd_type": shape}))
    wide = {"radius_polar": 20, "radius_equatorial": 45, "radius_polar_pd": 0.2, "radius_polar_pd_n": 7}
    cases += [
        case("ellipsoid@hardsphere", wide | {"structure_factor_mode": 1}),
        case("sphere@hardsphere", {"radius_effective_mode": 0, "radius_effective": 70, "volfraction": 0.35}),
        case("vesicle@hardsphere", {"radius": 30, "thickness": 12, "volfraction": 0.1}),
        case("hollow_cylinder@hardsphere", {"length": 70, "volfraction": 0.1, "theta": 40}, is_2d=True),
    ]
    print("[\n" + ",\n".join(json.dumps(found) for found in cases) + "\n]")


if __name__ == "__main__":
    main()
