"""Closed forms, and studies that have them."""

import numpy as np

Q = np.geomspace(0.004, 0.06, 50)


def sphere(q, radius):
    """At the default contrast, scale and background."""
    x = q * radius
    return 25e-4 * 4 / 3 * np.pi * radius**3 * (3 * (np.sin(x) - x * np.cos(x)) / x**3) ** 2 + 0.001


def sphere_slope(q, radius):
    x = q * radius
    amplitude = 3 * (np.sin(x) - x * np.cos(x)) / x**3
    return 25e-4 * 4 * np.pi * radius**2 * amplitude * (2 * np.sin(x) / x - amplitude)


def decay(initial=1, size=1, duration="2*ms"):
    """v = initial · exp(-t / 10 ms)."""
    return {
        "kind": "network",
        "run": {"duration": duration},
        "constants": {"tau": "10*ms"},
        "groups": {"G": {"size": size, "equations": "dv/dt = -v/tau : 1", "initial": {"v": initial}}},
        "monitors": {"trace": {"kind": "state", "source": "G", "variables": ["v"]}},
    }
