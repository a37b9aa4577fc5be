#!/usr/bin/env python3
"""Prints core/kernel/polynomials.hpp: Chebyshev fits, made with 50 digits, behind the fast special functions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import mpmath as mp

Real = Any  # mpmath has no type hints
BESSEL_SWITCH = 12
PRECISIONS = {"in_single": 2.0**-25, "in_double": 2.0**-54}


@dataclass
class Fit:
    name: str
    about: str
    function: Callable[[Real], Real]
    low: float
    high: float
    gain: float = 1.0  # how much an error of the polynomial counts in the result


def near_zero(function: Callable[[Real], Real], t: Real) -> Real:
    return function(BESSEL_SWITCH * mp.sqrt((t + 1) / 2))


def modulus(order: int, z: Real) -> Real:
    x = BESSEL_SWITCH / mp.sqrt(z)
    return mp.sqrt(x) * mp.hypot(mp.besselj(order, x), mp.bessely(order, x))


def phase(order: int, z: Real) -> Real:
    x = BESSEL_SWITCH / mp.sqrt(z)
    return x * mp.arg(mp.hankel1(order, x) * mp.expj(-x + (2 * order + 1) * mp.pi / 4))


def fits() -> list[Fit]:
    far = f"z = ({BESSEL_SWITCH}/x)²"
    near = f"t = 2(x/{BESSEL_SWITCH})² - 1"
    return [
        Fit("sine", "(sin r - r)/r³ in r², |r| ≤ π/2", lambda u: (mp.sinc(mp.sqrt(u)) - 1) / u, 0, 2.48),
        Fit("cosine", "(cos r - 1)/r² in r², |r| ≤ π/2", lambda u: (mp.cos(mp.sqrt(u)) - 1) / u, 0, 2.48),
        Fit("exponential", "(exp r - 1)/r, |r| ≤ ln(2)/2", lambda r: mp.hyp1f1(1, 2, r), -0.347, 0.347, 0.35),
        Fit("logarithm", "2(atanh s - s)/s³ in s²", lambda u: 2 * mp.hyp2f1(1, 1.5, 2.5, u) / 3, 0, 0.0295, 0.03),
        Fit("sphere_near", "3 j₁(x)/x in x², |x| ≤ 1", lambda u: mp.hyp0f1(2.5, -u / 4), 0, 1),
        Fit("disc_near", f"2 J₁(x)/x in {near}", partial(near_zero, lambda x: mp.hyp0f1(2, -x * x / 4)), -1, 1),
        Fit("j0_near", f"J₀(x) in {near}", partial(near_zero, mp.j0), -1, 1),
        *(Fit(f"j{n}_modulus", f"√x |H{n}(x)| in {far}", partial(modulus, n), 0, 1, 0.1) for n in (0, 1)),
        *(
            Fit(f"j{n}_phase", f"x (arg H{n}(x) - x + {2 * n + 1}π/4) in {far}", partial(phase, n), 0, 1, 0.02)
            for n in (0, 1)
        ),
    ]


def coefficients(fit: Fit, tolerance: float) -> list[float]:
    """The shortest fit within the tolerance, constant term first."""
    low, high = mp.mpf(fit.low), mp.mpf(fit.high)
    points = [low + (high - low) * (i + 0.5) / 60 for i in range(60)]
    exact = [fit.function(x) for x in points]
    for terms in range(2, 30):
        found = mp.chebyfit(fit.function, [low + 1e-12, high], terms)
        if fit.gain * max(abs(mp.polyval(found, x) - y) for x, y in zip(points, exact, strict=True)) < tolerance:
            return [float(c) for c in reversed(found)]
    raise ArithmeticError(f"{fit.name} does not converge")


def main() -> None:
    mp.mp.dps = 50
    print("// Written by tools/fit_polynomials.py. Constant term first.\n#pragma once\n\n#include <vector>\n")
    print("namespace concord::kernel::polynomials {\n")
    print("struct Polynomial {\n std::vector<double> in_single;\n std::vector<double> in_double;\n};\n")
    print(f"constexpr double bessel_switch = {BESSEL_SWITCH};\n")
    for fit in fits():
        lists = ", ".join("{" + ", ".join(map(repr, coefficients(fit, error))) + "}" for error in PRECISIONS.values())
        print(f"/// {fit.about}\ninline const Polynomial {fit.name} = {{{lists}}};\n")
    print("}  // namespace concord::kernel::polynomials")


if __name__ == "__main__":
    main()
