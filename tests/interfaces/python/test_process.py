"""Threads, signals, forks and the interpreter's exit."""

import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import pairfold

# The sum would take a quarter of an hour, so a test that ends has stopped it.
PRELUDE = """
import os, signal, threading, time
import numpy as np, pairfold
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background jobs ignore it.
x = np.random.default_rng(1).random((1_000_000, 3))
def endless():
    pairfold.coulomb_sum(x, x)
"""


def output_of(script):
    command = [sys.executable, "-W", "ignore", "-c", PRELUDE + textwrap.dedent(script)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_threads_share_the_library_and_a_plan(random):
    x = np.linspace(1, 2, 300) ** 2
    plan = pairfold.KramersKronigPlan(x, unit="eV")
    spectra = 1e-3 * random.random((40, 300))
    alone = [plan.real_part(k).values for k in spectra]
    with ThreadPoolExecutor(8) as pool:
        assert np.array_equal([r.values for r in pool.map(plan.real_part, spectra)], alone)
        assert np.array_equal(
            list(pool.map(lambda k: pairfold.kramers_kronig(x, k, unit="eV"), spectra)), alone
        )


def test_other_threads_run_during_a_call_and_ctrl_c_stops_it():
    assert output_of("""
        threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            endless()
        except KeyboardInterrupt:
            print("stopped", pairfold.coulomb_sum([[0]], [[2]])[0])
    """) == ["stopped", "0.5"]


def test_ctrl_c_stops_a_warp_of_many_points():
    assert output_of("""
        warp = pairfold.Transform(np.eye(3), np.zeros(3), centres=x, coefficients=x, width=1)
        threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            pairfold.transform_points(warp, x)
        except KeyboardInterrupt:
            print("stopped")
    """) == ["stopped"]


def test_ctrl_c_stops_only_the_call_that_is_waiting_its_turn():
    assert output_of("""
        other = threading.Thread(target=endless, daemon=True)
        other.start()
        time.sleep(0.3)
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            pairfold.build_info()
        except KeyboardInterrupt:
            print(other.is_alive())
        threading.excepthook = lambda _: None
    """) == ["True"]


def test_the_interpreter_exits_with_results_and_plans_alive():
    assert output_of("""
        plan = pairfold.KramersKronigPlan([1, 2, 3], unit="eV")
        plan.itself = plan
        result = plan.real_part([0, 1, 0])
        print(result.values.shape[0])
    """) == ["3"]


def test_results_outlive_the_library():
    assert output_of("""
        kept = pairfold.coulomb_sum([[0]], [[4]])
        pairfold._core.shut_down()
        print(kept[0])
        try:
            pairfold.build_info()
        except RuntimeError:
            print("refused")
    """) == ["0.25", "refused"]


def test_a_fork_works_before_the_first_call_and_is_refused_after():
    assert output_of("""
        for _ in range(2):
            if os.fork() == 0:
                try:
                    print(pairfold.coulomb_sum([[0]], [[2]])[0])
                except RuntimeError as error:
                    print("spawn" in str(error))
                raise SystemExit
            assert os.wait()[1] == 0
            pairfold.build_info()
    """) == ["0.5", "True"]
