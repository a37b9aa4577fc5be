#!/usr/bin/env python3
"""`peer.py run|fit STUDY --out DIR`: a one-dataset benchmark on sasmodels and bumps, with concord-cli's result files.

Only the evaluation or the fit is timed. Loading the model and building the resolution matrix are not.
"""

import argparse
import json
import os
import sys
import time
import tomllib
from pathlib import Path
from typing import Any

import numpy as np
from sasmodels import core, data, direct_model

Table = dict[str, Any]


def make_points(dataset: Table, folder: Path) -> Any:
    if "file" in dataset:
        q, intensity, error, dq = np.loadtxt(folder / dataset["file"], unpack=True)
        return data.Data1D(x=q, y=intensity, dx=dq, dy=error)
    if "detector" in dataset:
        qmax, pixels = dataset["detector"]["qmax"], dataset["detector"]["pixels"]
        return data.empty_data2D(np.linspace(-qmax, qmax, pixels))
    return data.Data1D(x=np.geomspace(dataset["q"]["from"], dataset["q"]["to"], dataset["q"]["points"]))


def starting_values(parameters: Table) -> Table:
    """sasmodels' scripting interface has no default for the number of points."""
    values = {name: given["value"] if isinstance(given, dict) else given for name, given in parameters.items()}
    return {f"{name}_n": 35 for name in values if name.endswith("_pd")} | values


def run(model: Any, points: Any, parameters: Table) -> tuple[float, Any]:
    calculator = direct_model.DirectModel(points, model, cutoff=0)
    start = time.perf_counter()
    curve = calculator(**starting_values(parameters))
    return time.perf_counter() - start, curve


def fit(model: Any, points: Any, parameters: Table, method: str, out: Path) -> tuple[float, Any]:
    from bumps import fitproblem, fitters  # here, so that a run does not pay for the import
    from sasmodels import bumps_model

    wrapped = bumps_model.Model(model, **starting_values(parameters))
    for name, given in parameters.items():
        if isinstance(given, dict) and given.get("fit"):
            getattr(wrapped, name).range(given.get("min", 0), given.get("max", np.inf))
    experiment = bumps_model.Experiment(points, wrapped, cutoff=0)
    start = time.perf_counter()
    np.random.seed(1)  # noqa: NPY002 (bumps draws from this generator)
    result = fitters.fit(fitproblem.FitProblem(experiment), method="dream" if method == "mcmc" else method)
    seconds = time.perf_counter() - start
    if method == "mcmc":
        np.save(out / "chains.npy", result.state.chains()[1])
    return seconds, experiment.theory()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["run", "fit"])
    parser.add_argument("study", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--method", choices=["lm", "de", "mcmc"], default="lm")
    parser.add_argument("--opencl", action="store_true", help="on the first OpenCL device, not the C path")
    options = parser.parse_args()
    ((name, dataset),) = tomllib.loads(options.study.read_text())["datasets"].items()
    os.environ["SAS_OPENCL"] = "0:0" if options.opencl else "none"
    model = core.load_model(dataset["model"], dtype="double", platform="ocl" if options.opencl else "dll")
    if options.opencl:
        if "Gpu" not in type(model.P if hasattr(model, "P") else model).__name__:
            sys.exit("sasmodels found no OpenCL device; install pyopencl, and set OCL_ICD_VENDORS")
        # The driver compiles at the first launch, which is not to be timed.
        run(model, make_points(dataset, options.study.parent), {})
    given = model, make_points(dataset, options.study.parent), dataset["parameters"]
    seconds, curve = run(*given) if options.command == "run" else fit(*given, options.method, options.out)
    np.savetxt(options.out / f"{name}.csv", curve, header="I", comments="")
    (options.out / "run.json").write_text(json.dumps({"seconds": {"compute": seconds}}))


if __name__ == "__main__":
    main()
