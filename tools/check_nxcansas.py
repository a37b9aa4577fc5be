#!/usr/bin/env python3
"""Checks NXcanSAS against sasdata, which reads what Concord writes. Concord then reads what sasdata writes.

Usage: check_nxcansas.py CONCORD_CLI. Needs sasdata.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose
from numpy.typing import ArrayLike
from sasdata.dataloader.data_info import Data1D, Data2D
from sasdata.dataloader.loader import Loader
from sasdata.file_converter.nxcansas_writer import NXcanSASWriter


def convert(source: Path, target: Path) -> Path:
    subprocess.run([sys.argv[1], "convert", source, target], check=True, stdout=subprocess.DEVNULL)
    return target


def through_concord(folder: Path, heading: str, *columns: ArrayLike) -> Data1D | Data2D:
    np.savetxt(folder / "in.csv", np.transpose(np.array(columns)), delimiter=",", header=heading, comments="")
    (data,) = Loader().load(str(convert(folder / "in.csv", folder / "out.h5")))
    return data


def check(folder: Path) -> None:
    q = np.linspace(0.01, 0.2, 12)
    intensity, error, width = 1 / q, 0.01 / q, 0.05 * q
    curve = through_concord(folder, "q (1/A),I (1/cm),dI,dq", q, intensity, error, width)
    assert_allclose([curve.x, curve.y, curve.dy, curve.dx], [q, intensity, error, width])

    slit = through_concord(folder, "q,I,dI,slit_length,slit_width", q, intensity, error, 0 * q + 0.1, width)
    assert_allclose([slit.dxl, slit.dxw], [0 * q + 0.1, width])

    qx, qy = (axis.ravel() for axis in np.meshgrid(q[:4], q[:3]))
    image = through_concord(folder, "qx,qy,I,dI", qx, qy, intensity, error)
    assert_allclose([image.qx_data, image.qy_data, image.data, image.err_data], [qx, qy, intensity, error])

    curve.sample.thickness, curve.sample.thickness_unit, curve.title = 2.0, "mm", "Simulated"
    NXcanSASWriter().write([curve], str(folder / "theirs.h5"))
    table = np.loadtxt(convert(folder / "theirs.h5", folder / "back.csv"), delimiter=",", skiprows=1)
    assert_allclose(table.T, [q, intensity, error, width])
    (again,) = Loader().load(str(convert(folder / "theirs.h5", folder / "ours.h5")))
    assert_allclose(again.sample.thickness, 2.0)
    if again.title != "Simulated":
        sys.exit(f"the title became {again.title!r}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check(Path(scratch))
    print("sasdata and Concord read each other's NXcanSAS files")
