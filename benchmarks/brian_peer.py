#!/usr/bin/env python3
"""brian_peer.py STUDY --out DIR: times one of the studies in networks/ on Brian 2's C++ standalone device."""

import json
import sys
import tomllib
from pathlib import Path
from typing import Any

import brian2
import numpy as np

Table = dict[str, Any]


def quantity(text: str) -> Any:
    amount, unit = text.split("*")
    return float(amount) * getattr(brian2, unit)


def part_of(groups: Table, name: str) -> Any:
    whole, _, bounds = name.partition("[")
    if not bounds:
        return groups[whole]
    first, end = (int(bound) if bound else None for bound in bounds.removesuffix("]").split(":"))
    return groups[whole][first:end]


def picked(table: Table, *keys: str) -> Table:
    return {key: table[key] for key in keys if key in table}


def assign(owner: Any, values: Table) -> None:
    for name, value in values.items():
        setattr(owner, name, value)


def make_group(table: Table) -> Any:
    if "rates" in table:
        return brian2.PoissonGroup(table["size"], quantity(table["rates"]))
    rest = quantity(table["refractory"]) if "refractory" in table else False
    rules = picked(table, "threshold", "reset", "method")
    group = brian2.NeuronGroup(table["size"], table["equations"], refractory=rest, **rules)
    assign(group, table.get("initial", {}))
    return group


def make_synapses(table: Table, groups: Table) -> Any:
    ends = [part_of(groups, table[end]) for end in ("source", "target")]
    synapses = brian2.Synapses(*ends, table.get("equations"), **picked(table, "on_pre", "on_post"))
    synapses.connect(**table["connect"])
    assign(synapses, table.get("initial", {}) | picked(table, "delay"))
    return synapses


def make_monitor(table: Table, groups: Table) -> Any:
    if table["kind"] == "spikes":
        return brian2.SpikeMonitor(groups[table["source"]])
    return brian2.StateMonitor(groups[table["source"]], table["variables"], record=True)


def main() -> None:
    study, out = tomllib.loads(Path(sys.argv[1]).read_text()), Path(sys.argv[3])
    brian2.BrianLogger.log_level_error()
    brian2.set_device("cpp_standalone", directory=str(out / "project"))
    brian2.seed(study["run"]["seed"])
    groups = {name: make_group(table) for name, table in study["groups"].items()}
    synapses = [make_synapses(table, groups) for table in study.get("synapses", {}).values()]
    monitors = {name: make_monitor(table, groups) for name, table in study["monitors"].items()}
    brian2.Network(*groups.values(), *synapses, *monitors.values()).run(
        quantity(study["run"]["duration"]), namespace={}
    )

    spikes = {}
    for name, monitor in monitors.items():
        if isinstance(monitor, brian2.SpikeMonitor):
            spikes[name] = int(monitor.num_spikes)
        np.save(out / name, np.array([monitor.t_, monitor.i]) if name in spikes else monitor.v_)
    seconds = {"compute": brian2.get_device()._last_run_time}
    (out / "run.json").write_text(json.dumps({"seconds": seconds, "spikes": spikes}))


if __name__ == "__main__":
    main()
