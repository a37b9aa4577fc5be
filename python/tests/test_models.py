from pathlib import Path

import numpy as np
import pytest
from formulas import Q, sphere, sphere_slope
from numpy.testing import assert_allclose

import concord


@pytest.mark.parametrize("device", ["cpu", "reference", "opencl", "auto"])
def test_a_sphere_and_its_slopes_follow_the_closed_form(device):
    model = concord.Model("sphere", device=device)
    assert_allclose(model(Q, radius=60), sphere(Q, 60), 1e-10)
    expected = np.column_stack([sphere_slope(Q, 60), np.ones(50), sphere(Q, 60) - 0.001])
    assert_allclose(model.jacobian(Q, ["radius", "background", "scale"], radius=60), expected, 1e-9)


def test_a_call_forgets_the_values_of_the_last():
    model = concord.Model("sphere")
    model(Q, radius=20, scale=3, radius_pd=0.05)
    assert_allclose(model(Q), sphere(Q, 50), 1e-10)


@pytest.mark.parametrize(
    "q",
    [
        Q[::-3],
        Q.reshape(5, 10).T,
        list(Q),
        (0.01, 0.02),
        0.01,
        Q.astype(">f8"),
        Q.astype("f4"),
        np.broadcast_to(0.1, 4),
    ],
)
def test_any_layout_of_q_keeps_its_order_and_shape(q):
    curve = concord.Model("sphere")(q, radius=np.int32(30))
    assert curve.shape == np.shape(q)
    assert_allclose(curve, sphere(np.asarray(q, float), 30), 1e-10)


def test_q_that_is_changed_in_place_is_read_again():
    model, q = concord.Model("sphere"), Q.copy()
    first = model(q)
    q *= 2
    assert_allclose([first, model(q)], [sphere(Q, 50), sphere(2 * Q, 50)], 1e-10)


def test_a_pair_of_arrays_is_a_detector():
    qx, qy = np.meshgrid(Q[::10], -Q[::7])
    assert_allclose(concord.Model("sphere")((qx, qy)), sphere(np.hypot(qx, qy), 50), 1e-10)


def test_resolution_comes_from_the_data_or_the_model():
    x = np.linspace(-2.5, 3, 20001)
    weights = np.exp(-(x**2) / 2)
    smeared = sphere(Q[:, None] * (1 + 0.1 * x), 80) @ weights / weights.sum()
    data = concord.Data(Q, smeared, dq=0.1 * Q)
    assert_allclose(concord.Model("sphere")(data, radius=80), smeared, 2e-4)
    assert_allclose(concord.Model("sphere", resolution=0.1)(Q, radius=80), smeared, 2e-4)
    assert_allclose(concord.Model("sphere", resolution="none")(data, radius=80), sphere(Q, 80), 1e-10)


def test_a_converged_distribution_is_the_whole_integral():
    radii = np.linspace(1, 120, 4001)
    weights = np.exp(-(((radii - 60) / 6) ** 2) / 2) * radii**3
    expected = sphere(Q[:, None], radii) @ weights / weights.sum()
    assert_allclose(concord.Model("sphere", dispersity="converged")(Q, radius=60, radius_pd=0.1), expected, 1e-4)


def test_a_coarse_grid_warns_whichever_call_meets_it():
    model = concord.Model("sphere")
    for _ in range(5):
        model(Q, radius=20, radius_pd=0.1)
    with pytest.warns(concord.ConcordWarning, match="radius") as caught:
        model(Q, radius=5000, radius_pd=0.2)
    assert caught[0].filename == __file__


def test_a_width_without_points_warns():
    with pytest.warns(concord.ConcordWarning, match="no effect"):
        assert_allclose(concord.Model("sphere")(Q, radius_pd=0.001, radius_pd_n=0), sphere(Q, 50), 1e-10)


def test_a_model_file_is_found_from_the_working_folder():
    Path("line.model").write_text("format 1\nintensity = 3*q")
    assert_allclose(concord.Model("line.model")(Q, background=0), 3 * Q)


def test_a_model_describes_itself():
    model = concord.Model("sphere@hardsphere")
    assert "sphere" in concord.models()
    assert (model.parameters["radius"].default, model.parameters["radius_pd_type"].default) == (50, "gaussian")
    assert "volfraction" in repr(model)


@pytest.mark.parametrize(
    ("q", "parameters", "said"),
    [
        (Q, {"raduis": 3}, "radius"),
        (Q, {"radius": -1}, "radius"),
        (Q, {"radius": np.nan}, "radius"),
        (Q, {"radius": 10**400}, "radius"),
        (Q, {"radius": "50"}, "number"),
        (Q, {"radius": None}, "number"),
        (Q, {"radius": True}, "number"),
        (Q, {"radius": Q}, "number"),
        (Q, {"radius": 1j}, "number"),
        (Q, {"radius_pd_n": 2.5}, "whole"),
        (Q, {"radius_pd_type": "gauss"}, "gaussian"),
        ([], {}, "empty"),
        ([0.1, np.nan], {}, "nan"),
        ([-0.1], {}, "range"),
        (np.ma.masked_less(Q, 0.01), {}, "nan"),
        ("q", {}, "real numbers"),
        (None, {}, "real numbers"),
        (Q * 1j, {}, "real numbers"),
        ([[0.1], [0.1, 0.2]], {}, "real numbers"),
        ((Q, Q[1:]), {}, "shape"),
    ],
)
def test_a_mistake_is_named_and_spoils_nothing(q, parameters, said):
    model = concord.Model("sphere")
    with pytest.raises(concord.InputError, match=said):
        model(q, **parameters)
    assert_allclose(model(Q), sphere(Q, 50), 1e-10)


@pytest.mark.parametrize(
    "options",
    [{"device": "gpu"}, {"device": 0}, {"precision": "half"}, {"threads": -1}, {"resolution": -1}, {"dispersity": "a"}],
)
def test_a_wrong_option_is_refused(options):
    with pytest.raises(concord.InputError, match=next(iter(options))):
        concord.Model("sphere", **options)(Q)


@pytest.mark.parametrize("name", ["raduis", "radius_pd_n"])
def test_a_slope_needs_a_continuous_parameter(name):
    with pytest.raises(concord.InputError, match=name):
        concord.Model("sphere").jacobian(Q, [name])
