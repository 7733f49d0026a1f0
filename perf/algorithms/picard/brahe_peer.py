"""Times brahe on the orbits in a job of all_forces.cpp, without setting up its propagators.

It runs RKF78, its quickest integrator here, on a thread for each core. It gets the tightest
tolerance whose error, against its own converged run, is no smaller than the job's. Where brahe has
a cheaper form of a model, it uses that. The last line is "seconds=VALUE".
"""

import importlib
import math
import os
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

brahe = importlib.import_module("brahe")
Array = NDArray[np.float64]
METRES = 1000.0
SOLAR_PRESSURE = 1361 / 299_792_458  # pairfold's, in N/m^2
# Its steps pass over the shadow's edges, so below this a tighter tolerance mostly costs it time.
LEAST_ERROR = 1e-7


def write_field(path: Path, mu: float, radius: float, c: Array, s: Array) -> int:
    """In ICGEM's format. Returns the degree."""
    degree = (math.isqrt(8 * len(c) + 1) - 3) // 2
    indices = [(n, m) for n in range(degree + 1) for m in range(n + 1)]
    head = (
        f"modelname job\nearth_gravity_constant {mu * METRES**3}\nradius {radius * METRES}\n"
        f"max_degree {degree}\nerrors no\nnorm fully_normalized\nend_of_head\n"
    )
    rows = (f"gfc {n} {m} {c[at]} {s[at]}\n" for at, (n, m) in enumerate(indices))
    path.write_text(head + "".join(rows))
    return degree


def force_model(field: Path, degree: int) -> Any:
    """For 1 kg and 1 m^2, so that a member's two parameters are its coefficients."""
    one = brahe.ParameterSource.value(1.0)
    parameter = brahe.ParameterSource.parameter_index
    model = brahe.GravityModelType.from_file(str(field))
    return brahe.ForceModelConfig(
        gravity=brahe.GravityConfiguration.spherical_harmonic(degree, degree, model),
        drag=brahe.DragConfiguration(brahe.AtmosphericModel.HARRIS_PRIESTER, one, parameter(0)),
        srp=brahe.SolarRadiationPressureConfiguration(
            one, parameter(1), brahe.EclipseModel.CONICAL
        ),
        third_body=[
            brahe.ThirdBodyConfiguration(body, brahe.EphemerisSource.LowPrecision)
            for body in (brahe.ThirdBody.SUN, brahe.ThirdBody.MOON)
        ],
        mass=one,
    )


def state_error(actual: Array, expected: Array) -> float:
    differences = np.linalg.norm((actual - expected).reshape(-1, 3), axis=1)
    return float((differences / np.linalg.norm(expected.reshape(-1, 3), axis=1)).max())


def main() -> None:
    folder = Path(sys.argv[1])
    date, *lines = (folder / "job").read_text().splitlines()
    constants, c, s, drag, light, start, end = (np.array(x.split(), dtype=float) for x in lines)
    mu, radius, span, error = map(float, constants)
    start, end = METRES * start.reshape(6, -1).T, METRES * end.reshape(6, -1).T
    parameters = np.column_stack([drag, light * SOLAR_PRESSURE / brahe.P_SUN])

    brahe.set_global_eop_provider(brahe.StaticEOPProvider.from_zero())
    brahe.set_precession_nutation_model(brahe.PrecessionNutationModel.IAU2000B)
    brahe.set_num_threads(int(os.environ.get("OMP_NUM_THREADS", os.cpu_count() or 1)))
    epoch = brahe.Epoch(date)
    field = folder / "field.gfc"
    forces = force_model(field, write_field(field, mu, radius, c, s))

    def run(count: int, tolerance: float) -> tuple[float, Array]:
        config = brahe.NumericalPropagationConfig.with_method(brahe.IntegrationMethod.RKF78)
        config = config.with_rel_tol(tolerance).with_abs_tol(METRES * tolerance)
        members = [
            brahe.NumericalOrbitPropagator(epoch, state.copy(), config, forces, own.copy())
            for state, own in zip(start[:count], parameters[:count], strict=True)
        ]
        for member in members:
            member.set_trajectory_mode(brahe.TrajectoryMode.DISABLED)
        began = time.perf_counter()
        brahe.par_propagate_to(members, epoch + span)
        seconds = time.perf_counter() - began
        return seconds, np.array([member.current_state() for member in members])

    converged = run(len(end), 1e-15)[1]
    tolerance, peer_error = 1e-9, math.inf
    while tolerance > 1e-14:
        tighter = state_error(run(len(end), tolerance / 4)[1], converged)
        if tighter < max(error, LEAST_ERROR):
            break
        tolerance, peer_error = tolerance / 4, tighter
    seconds = run(len(start), tolerance)[0]
    print(
        f"brahe: tolerance {tolerance:.1e}, error {peer_error:.1e}, {seconds:.2f} s; "
        f"the converged runs differ by {state_error(converged, end):.1e}",
        file=sys.stderr,
    )
    print(f"seconds={seconds}")


if __name__ == "__main__":
    main()
