#!/usr/bin/env python3
"""Asks sasmodels for the known values at the end of each model file, and for tests/data/known_values.json.

Its quadrature is raised until it has converged for these particles and q. Names of models narrow the work.
"""

import functools
import json
import re
import sys
from pathlib import Path
from typing import Any

import numpy as np
from sasmodels import core, direct_model, generate

ROOT = Path(__file__).parents[1]
HEADING = "# From sasmodels 1.1.0, by tools/known_values.py.\n"
Q = [0.002, 0.013, 0.047, 0.09, 0.15]
QX, QY = [0.03, -0.11, 0.0, 0.07], [0.05, 0.02, -0.09, 0.0]
SHAPES = ["gaussian", "lognormal", "schulz", "uniform", "rectangle", "boltzmann"]
Values = dict[str, Any]

# Gauss points for each integral, where 300 would be too few or take too long.
ORDERS = {"superball": 48, "pringle": 150} | {f"{cell}_paracrystal": 1500 for cell in ("sc", "bcc", "fcc")}
FIBONACCI = ("prism", "tetrahedron", "truncated_tetrahedron")  # whose last argument is the number of directions
# How far sasmodels may be from a model's formula, where that is over 2e-9. The model's description says why.
ERRORS = {"hayter_msa": 1e-5, "two_yukawa": 1e-7, "pearl_necklace": 5e-3, "superball": 5e-4}
ERRORS |= dict.fromkeys(("sc_paracrystal", "bcc_paracrystal", "fcc_paracrystal"), 2e-4)
ERRORS["binary_hard_sphere"] = 1e-7
ERRORS |= dict.fromkeys(FIBONACCI, 2e-6)
ERRORS |= dict.fromkeys(("core_shell_bicelle_elliptical", "core_shell_bicelle_elliptical_belt_rough"), 1e-7)
# Defaults at which sasmodels' average does not converge, or which give no contrast.
STARTS: dict[str, Values] = {f"{cell}_paracrystal": {"d_factor": 0.2} for cell in ("sc", "bcc", "fcc")}
STARTS |= {
    "rpa": {"L3": 4},
    "prism": {"radius_average": 30, "length": 90},
}
STARTS["truncated_octahedron"] = {"radius_a": 60, "theta": 20, "phi": 10, "psi": 35}
# Parameters that the mixed set does not draw.
FIXED: dict[str, Values] = {"rpa": {"case_num": 9}, "two_yukawa": {"k1": 3.1, "k2": 0.8}}


@functools.cache
def converged_model(model: str) -> Any:
    info = core.load_model_info(model)
    if not info.composition:
        generate.set_integration_size(info, ORDERS.get(model, 300))
    if model in FIBONACCI:
        info.Iq.__defaults__ = (200_000,)
    return core.build_model(info, dtype="double", platform="dll")


def kernel_for(model: str, *points: list[float]) -> Any:
    return converged_model(model).make_kernel([np.array(x) for x in points])


def intensities(model: str, values: Values, *points: list[float]) -> list[float]:
    return [float(value) for value in direct_model.call_kernel(kernel_for(model, *points), values, 0)]


def known_set(model: str, name: str, values: Values, q: list[float], vectors: list[list[float]], modes: int) -> str:
    lines = [f'known "{name}"']
    for key, value in values.items():
        fits = len(lines[-1]) + len(f", {key} {value},") <= 120
        lines[-1] += f", {key} {value}" if fits else ","
        lines += [] if fits else [f"    {key} {value}"]
    lines += [f"known_within {ERRORS[model]:g}"] if model in ERRORS else []
    values = values | {"scale": 1, "background": 0}
    lines += [f"known_intensity {i:.13g}, q {x}" for i, x in zip(intensities(model, values, q), q, strict=True)]
    for i, qx, qy in zip(intensities(model, values, *vectors), *vectors, strict=True):
        lines.append(f"known_intensity {i:.13g}, qx {qx}, qy {qy}")
    for mode in range(1, modes + 1):
        *_, radius, _, ratio = direct_model.call_Fq(kernel_for(model, q), values | {"radius_effective_mode": mode}, 0)
        lines.append(f"known_radius {radius:.13g}, mode {mode}")
        lines += [f"known_volume_ratio {ratio:.13g}"] if mode == modes else []
    return "\n".join(lines) + "\n"


def mixed_values(model: str, source: str) -> Values:
    """Every parameter off its default, and the first and the last size with a distribution."""
    generator = np.random.default_rng(list(model.encode()))
    found = re.findall(r"^parameter (\w+) = [^\n]*?(?:\n +[^\n]*?)?low ([^,]+),\s+high ([^,]+),", source, re.M)
    ranges = {name: (float(low), float(high)) for name, low, high in found}
    by_type = {"sld": (-0.5, 7), "orientation": (-170, 170)}
    parameters = core.load_model_info(model).parameters.kernel_parameters
    counters = {p.length_control for p in parameters}
    values: Values = {}
    sizes = []
    for p in parameters:
        count = values.get(p.length_control, p.length)
        for name in [f"{p.id}{k + 1}" for k in range(count)] if p.length > 1 else [p.id]:
            drawn = generator.uniform(*(ranges.get(p.id) or by_type.get(p.type) or p.limits))
            is_whole = p.choices or p.id in ("n_sides", "n_steps")
            values[name] = 3 if p.id in counters else round(drawn) if is_whole else float(f"{drawn:.4g}")
            is_count = p.id in counters or p.id in ("n_sides", "n_shells", "n_stacking", "num_pearls")
            sizes += [name] if p.type == "volume" and p.polydisperse and not is_count else []
    for points, size in zip((5, 7), sizes[:1] + sizes[-1:], strict=False):
        values |= {f"{size}_pd": 0.15, f"{size}_pd_n": 3 if model in ORDERS else points}
    return values | FIXED.get(model, {})


def rewrite_model(path: Path) -> None:
    model = path.stem
    source = path.read_text().split(HEADING)[0].rstrip()
    modes = len(core.load_model_info(model).radius_effective_modes or [])
    start = STARTS.get(model, {})
    name = "near the defaults" if start else "defaults"
    least = 0.01 if model.endswith("c_paracrystal") else 0.002
    defaults = known_set(model, name, start, [least, 0.02, 0.1], [[0.1, -0.02], [0.1, 0.01]], min(modes, 1))
    mixed = known_set(model, "mixed", mixed_values(model, source), [0.013, 0.06, 0.15], [QX[:2], QY[:2]], modes)
    path.write_text(f"{source}\n\n{HEADING}{defaults}{mixed}")


def case(model: str, values: Values, *, is_2d: bool = False) -> Values:
    points = {"qx": QX, "qy": QY} if is_2d else {"q": Q}
    return {"model": model, "values": values, **points, "I": intensities(model, values, *points.values())}


def combined_cases() -> list[Values]:
    """What no model file holds: the shapes of distributions, combined models, spreads of angles, and magnetism."""
    spread = {"theta": 40, "phi": 20, "theta_pd": 12, "theta_pd_n": 7, "phi_pd": 25, "phi_pd_n": 5}
    beam = {"up_frac_i": 0.3, "up_frac_f": 0.8, "up_theta": 70, "up_phi": 25}
    magnet = beam | {"sld_M0": 2.5, "sld_mtheta": 40, "sld_mphi": -65}
    wide = {"radius_polar": 20, "radius_equatorial": 45, "radius_polar_pd": 0.2, "radius_polar_pd_n": 7}
    return [case("sphere", {"radius_pd": 0.4, "radius_pd_n": 20, "radius_pd_type": shape}) for shape in SHAPES] + [
        case("ellipsoid@hardsphere", wide | {"structure_factor_mode": 1}),
        case("sphere@hardsphere", {"radius_effective_mode": 0, "radius_effective": 70, "volfraction": 0.35}),
        case("vesicle@hardsphere", {"radius": 30, "thickness": 12, "volfraction": 0.1}),
        case("hollow_cylinder@hardsphere", {"length": 70, "volfraction": 0.1, "theta": 40}, is_2d=True),
        case("cylinder", spread | {"length": 90}, is_2d=True),
        case("parallelepiped", spread | {"length_c": 90, "psi_pd": 15, "psi_pd_n": 4}, is_2d=True),
        case("sphere", magnet | {"sld_solvent_M0": 1, "radius_pd": 0.1, "radius_pd_n": 5}, is_2d=True),
        case("ellipsoid", magnet | spread | {"radius_equatorial": 45}, is_2d=True),
        case("sphere+guinier", {"A_scale": 0.4, "A_radius": 30, "B_scale": 7, "B_rg": 20}),
        case("sphere*lorentz+porod", {"AB_scale": 2, "A_radius": 30, "B_cor_length": 9, "C_scale": 1e-7}),
        case("sphere@squarewell+line", {"A_radius": 30, "A_volfraction": 0.07, "B_slope": -2}),
    ]


def main() -> None:
    for path in (ROOT / "resources/models").glob("*.model"):
        if path.stem in sys.argv[1:] or not sys.argv[1:]:
            rewrite_model(path)
    cases = ",\n".join(json.dumps(found) for found in combined_cases())
    (ROOT / "tests/data/known_values.json").write_text(f"[\n{cases}\n]\n")


if __name__ == "__main__":
    main()
