import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from formulas import Q, decay, sphere
from numpy.testing import assert_allclose

import concord

RADII = range(20, 40)


def curve_of(model, radius):
    return model(Q, radius=radius)


def endless_network():
    return concord.Study.from_dict({**decay(size=100_000, duration="1e4*second"), "monitors": {}})


def test_threads_share_a_model_and_a_study():
    study = concord.Study.from_dict(decay())
    with ThreadPoolExecutor(4) as pool:
        curves = pool.map(partial(curve_of, concord.Model("sphere")), RADII)
        ends = pool.map(lambda _: study.run()["trace.v"][0, -1], range(8))
    assert_allclose(list(curves), [sphere(Q, radius) for radius in RADII], 1e-10)
    assert_allclose(list(ends), np.exp(-0.19), 1e-12)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize(("method", "device"), [("fork", "cpu"), ("fork", "opencl"), ("spawn", "cpu")])
def test_processes_work_after_their_parent_has(method, device):
    model = concord.Model("sphere", device=device)
    large = np.ones(3_000_000)
    assert concord.array("sum(a)", a=large) == len(large)
    model(Q)
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        curves = list(pool.map(partial(curve_of, model), RADII))
        total = pool.submit(concord.array, "sum(a)", a=large).result()
        results = pool.submit(concord.Study.from_dict(decay()).run).result()
    assert_allclose(curves, [sphere(Q, radius) for radius in RADII], 1e-10)
    assert_allclose([total, results["trace.v"][0, -1]], [len(large), np.exp(-0.19)], 1e-12)
    assert_allclose(model(Q), sphere(Q, 50), 1e-10)


def costly_curve():
    concord.Model("rectangular_prism")(
        np.linspace(0.1, 1, 3000), length_a=3000, length_a_pd=0.2, b2a_ratio_pd=0.2, c2a_ratio_pd=0.2
    )


@pytest.mark.parametrize("work", [lambda: endless_network().run(), costly_curve], ids=["network", "model"])
def test_ctrl_c_stops_long_work_and_leaves_the_engine_usable(work):
    # A shell's background job starts with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread can run only if the work has released the interpreter's lock.
    timer = threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT])
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            work()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)
    assert_allclose(concord.Model("sphere")(Q), sphere(Q, 50), 1e-10)


def test_progress_is_reported_and_its_exception_stops_the_work():
    def stop_once_begun(done, status):
        if done > 0:
            raise TimeoutError(done)

    with pytest.raises(TimeoutError) as stopped:
        endless_network().run(progress=stop_once_begun)
    assert stopped.value.args[0] < 1


def test_the_interpreter_ends_cleanly_while_a_daemon_thread_computes():
    script = """
import threading, time, concord
def compute():
    while True:
        model([0.01, 0.1], radius_pd=0.01)
model = concord.Model("cylinder")
threading.Thread(target=compute, daemon=True).start()
time.sleep(0.5)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
