import gc
import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from formulas import Q, decay, sphere, sphere_slope
from numpy.testing import assert_allclose, assert_array_equal

import concord

TIMES = np.arange(20) * 1e-4


def test_a_run_gives_views_that_outlive_it_and_writes_nothing():
    results = concord.Study.from_dict(decay(np.arange(3.0)[::-1], size=3)).run()
    assert (list(results), results.units["trace.t"], results.device) == (["trace.v", "trace.t"], "s", "cpu")
    trace = results["trace.v"]
    del results
    gc.collect()
    assert not trace.flags.owndata
    assert_allclose(trace, np.outer([2, 1, 0], np.exp(-TIMES / 0.01)), 1e-12)
    assert not list(Path().iterdir())


def test_the_command_line_gives_the_same_numbers_and_files():
    study = concord.Study.example("stdp")
    study["run.duration"] = "20*ms"
    study.save("net.toml")
    subprocess.run([Path(sys.executable).with_name("concord-cli"), "run", "net.toml", "--out", "cli"], check=True)
    study.run(out="python")
    files = sorted(file.name for file in Path("cli").iterdir() if file.name != "run.json")
    assert files
    assert [Path("python", name).read_bytes() for name in files] == [Path("cli", name).read_bytes() for name in files]


def test_an_edit_keeps_the_comments():
    study = concord.Study.example("balanced")
    study["constants.g"] = np.float32(4.5)
    del study["monitors.rate"]
    assert "g = 4.5  # inhibition over excitation" in study.text
    assert "monitors.rate" not in study
    assert study["monitors", "traces", "record"] == [0, 1]
    with pytest.raises(KeyError):
        study["monitors.rate"]


def test_an_array_stands_for_a_file_until_it_is_saved():
    frames = np.arange(12.0).reshape(1, 3, 4, 1)
    layers = {"image": {"kind": "input", "shape": [3, 4, 1], "file": frames}}
    study = concord.Study.from_dict({"kind": "network", "run": {"duration": "1*ms"}, "layers": layers})
    assert_array_equal(study.to_dict()["layers"]["image"]["file"], frames)
    Path("far").mkdir()
    study.save("far/layers.toml")
    for one in (study, pickle.loads(pickle.dumps(study)), concord.Study.load("far/layers.toml")):
        assert_array_equal(one.run()["image.A"], frames)


@pytest.mark.parametrize(
    "columns",
    [
        {"q": Q, "dq": Q / 20},
        {"q": Q, "slit_length": 0.1},
        {"qx": Q, "qy": Q[::-1]},
        {"qx": Q, "qy": Q[::-1], "dq_along": 0.001, "dq_across": 0.002},
        {"z": 1e4 * Q},
        {"q": Q, "unit": "arbitrary"},
    ],
    ids=" ".join,
)
def test_saved_data_give_the_same_results(columns):
    data = concord.Data(I=Q, dI=Q / 10, **columns)
    study = concord.Study.from_dict({"kind": "scattering", "datasets": {"a": {"model": "sphere", "file": data}}})
    study.save("a.toml")
    before, after = study.run(), concord.Study.load("a.toml").run()
    assert before.units == after.units
    for name in before:
        assert_allclose(after[name], before[name], 1e-12)


def test_data_that_no_file_would_keep_whole_are_not_saved():
    data = concord.Data(z=1e4 * Q, I=Q, accepted_q=0.02)
    study = concord.Study.from_dict({"kind": "scattering", "datasets": {"a": {"model": "sphere", "file": data}}})
    with pytest.raises(concord.InputError, match="acceptance"):
        study.save("a.toml")
    assert not list(Path().iterdir())


def test_a_fit_finds_the_radius_and_its_error():
    error = 0.01 * sphere(Q, 44)
    fit = concord.fit("sphere", concord.Data(Q, sphere(Q, 44), error), free={"radius": (10, 200)}, radius=40, out="fit")
    radius = fit.parameters["radius"]
    assert fit.converged
    assert radius.value == pytest.approx(44, abs=1e-6)
    assert radius.error == pytest.approx(1 / np.linalg.norm(sphere_slope(Q, 44) / error), rel=1e-5)
    assert_allclose(fit["curve.I"], sphere(Q, 44), 1e-6)
    assert fit.study["datasets.curve.parameters.radius.value"] == pytest.approx(44)
    assert json.loads(Path("fit/fit.json").read_text())["chi2"] == fit.chi2


def test_a_default_outside_the_limits_is_no_obstacle():
    fit = concord.fit("sphere", concord.Data(Q, sphere(Q, 22), 1), {"radius": (10, 30)})
    assert fit.parameters["radius"].value == pytest.approx(22)


def test_a_constraint_names_parameters_as_the_keywords_do():
    fit = concord.fit("sphere", concord.Data(Q, sphere(Q, 44), 1), ["radius"], scale="sqrt(radius/44)")
    assert fit.parameters["radius"].value == pytest.approx(44)


def test_samples_of_a_linear_parameter_are_gaussian():
    data = concord.Data(Q, sphere(Q, 50) + 5, 0.5)
    fit = concord.fit(concord.Model("sphere"), data, {"background": (0, 10)}, method="mcmc")
    deviation = 0.5 / np.sqrt(len(Q))
    assert fit.samples["background"].std() == pytest.approx(deviation, rel=0.05)
    assert_allclose(fit.parameters["background"].interval, 5.001 + 1.96 * deviation * np.array([-1, 1]), atol=0.015)


def test_a_network_is_fitted_to_an_array_and_keeps_the_result():
    study = concord.Study.from_dict(decay())
    study["constants.tau"] = {"value": "10*ms", "fit": True, "min": "1*ms", "max": "50*ms"}
    study["fit"] = {"monitor": "trace", "error": 0.01, "data": np.exp(-TIMES / 0.004)[None]}
    assert study.fit().parameters["tau"].value == pytest.approx(0.004, rel=1e-5)
    assert_allclose(study.run()["trace.v"][0], np.exp(-TIMES / 0.004), 1e-5)


def test_a_recording_too_large_for_memory_is_refused():
    with pytest.raises(concord.ComputeError, match="folder"):
        concord.Study.from_dict(decay(size=100_000, duration="1e4*second")).run()


def test_a_mistake_in_a_file_has_its_line():
    Path("bad.toml").write_text('format = 1\nkind = "network"\n[run]\nduraton = "1*ms"\n')
    with pytest.raises(concord.InputError, match=r"bad\.toml:4.*duration"):
        concord.Study.load("bad.toml")
    assert concord.Study.load("bad.toml", check=False)["run.duraton"] == "1*ms"


def looped():
    table = {}
    table["a"] = [table]
    return table


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("run.duration", object()),
        ("run.duration", looped()),
        ("run.duration", np.nan),
        ("run.seed", 2**70),
        ("run.duration.a.b", 1),
        ("groups.G.initial.v", np.ones(5)),
        ("groups.G.initial.v", np.ones((2, 2))),
        ("groups.G.initial.v", np.array(["a"])),
        ("groups.G.initial.v", [None]),
        ("groups.G", {1: 2}),
        ("groups.G.size", concord.Data(Q, Q)),
        ("a b", 1),
        ("", 1),
        ((), 1),
        (3, 1),
    ],
)
def test_a_wrong_edit_is_refused(key, value):
    study = concord.Study.from_dict(decay())
    with pytest.raises(concord.InputError):
        study[key] = value
        study.run()


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"free": {"raduis": None}}, "radius"),
        ({"free": {"radius": 3}}, "limits"),
        ({"free": {"radius": (9, 1)}}, "below"),
        ({"free": []}, "fit"),
        ({"free": ["radius"], "method": "nm"}, "lm"),
        ({"free": ["radius"], "samples": 1000}, "mcmc"),
        ({"free": ["radius"], "seed": -1}, "seed"),
    ],
)
def test_a_wrong_fit_is_refused(options, said):
    with pytest.raises(concord.InputError, match=said):
        concord.fit("sphere", concord.Data(Q, Q, Q), **options)


@pytest.mark.parametrize(
    ("example", "titles"),
    [("micelles", ["micelles"]), ("balanced", ["spikes", "rate", "traces.v"]), ("tilted-rods", ["detector"])],
)
def test_results_draw_a_panel_for_each_curve_and_monitor(example, titles):
    figure = concord.Study.example(example).plot()
    assert [axes.get_title() for axes in figure.axes if axes.get_title()] == titles
