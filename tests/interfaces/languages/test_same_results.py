"""With no options, every job gives one result in C++, from the command, in Python and in Octave.

PAIRFOLD_BUILD names a build folder that has the command, the MEX file and default_results.
"""

import io
import json
import os
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pytest

import pairfold
from pairfold import _core, _keywords

BUILD = Path(os.environ.get("PAIRFOLD_BUILD", "build/openmp")).resolve()
X, Z = np.linspace(-2e-3, 2e-3, 9), np.linspace(9e-3, 11e-3, 11)
MEDIUM = "--mu 1 --nu 0.3 --core 2"
FILM = f"{MEDIUM} --size 400,300 --half-thickness 50 --grid 32,24"
IMAGE = "beamform rf.npy --params scan.json --x=-0.002:0.002:9 --z 0.009:0.011:11"


def by_node(rows):
    return rows.reshape(24, 32, -1).transpose(1, 0, 2)


# A command, and the part of its table that is the result.
COMMANDS = {
    "n_from_k": ("kk spectrum.csv --columns 1,k --n-inf 1", lambda t: t[:, 2]),
    "k_from_n": ("kk spectrum.csv --columns 1,n", lambda t: t[:, 1]),
    "n_from_absorbance": (
        "kk spectrum.csv --columns 1,A --thickness 100nm --no-reflection",
        lambda t: t[:, 2],
    ),
    "k_of_film": (
        "kk spectrum.csv --columns 1,A --thickness 100nm --substrate 1.2 --n-inf 1",
        lambda t: t[:, 1],
    ),
    "k_by_atr": ("kk spectrum.csv --columns 1,A --crystal diamond --n-inf 1", lambda t: t[:, 1]),
    "n_at_an_angle": ("kk spectrum.csv --columns 1,R --angle 10", lambda t: t[:, 2]),
    "n_from_reflectance": ("kk spectrum.csv --columns 1,R", lambda t: t[:, 2]),
    "registration": (
        "register --fixed fixed.csv --moving moving.csv --save-transform fit.json",
        lambda t: t,
    ),
    "transform": ("transform fit.json --points fixed.csv", lambda t: t),
    "formula": ("sum exp(-norm(x-y))*y -i x=moving.csv -j y=fixed.csv", lambda t: t),
    "orbits": ("propagate states.csv --until 3000", lambda t: t[:, :6]),
    "orbits_in_field": (
        "propagate states.csv --until 3000 --gravity field.gfc",
        lambda t: t[:, :6],
    ),
    "stress": (f"stress loop.csv --points points.csv {MEDIUM}", lambda t: t[:, 3:]),
    "periodic_stress": (
        f"stress loop.csv --points points.csv {MEDIUM} --size 400,300",
        lambda t: t[:, 3:],
    ),
    "forces": (f"forces loop.csv {MEDIUM}", lambda t: t[:, 9:]),
    "node_forces": (f"forces loop.csv {MEDIUM} --by-node", lambda t: t[:, 3:]),
    "traction": (f"traction loop.csv {FILM}", lambda t: by_node(t[:, 2:5])),
    "film_stress": (f"stress loop.csv --points points.csv {FILM}", lambda t: t[:, 3:]),
    "film_plane": (f"stress loop.csv --z 30 {FILM}", lambda t: by_node(t[:, 3:])),
    "film_forces": (f"forces loop.csv {FILM}", lambda t: t[:, 9:]),
    "image": (IMAGE, lambda t: t[:, 2] + 1j * t[:, 3]),
    "decibels": (f"{IMAGE} --result db", lambda t: t[:, 2]),
}


def write_inputs():
    def table(name, values, header=""):
        np.savetxt(f"{name}.csv", values, "%.17g", ",", header=header, comments="")

    nm = np.geomspace(100, 5000, 500)
    index = np.sqrt(1 + 0.5 / (2.3**2 - (1239.84 / nm) ** 2 - 0.3j * 1239.84 / nm))
    absorbance = 4 * np.pi * index.imag * 100 / nm / np.log(10)
    reflectance = abs((index + 0.5 - 1) / (index + 0.5 + 1)) ** 2
    table("spectrum", np.c_[nm, index.imag, index.real, absorbance, reflectance], "nm,k,n,A,R")

    random = np.random.default_rng(1)
    fixed = random.random((120, 3)) * [1, 2, 3]
    table("fixed", fixed)
    table("moving", 0.9 * fixed[:100] + 0.1 + 0.01 * random.normal(size=(100, 3)))

    # The second comes down on the surface.
    table("states", [[6778, 100, 200, 0.1, 4.7, 6], [7000, 0, 0, 0, 4, 0]])
    Path("field.gfc").write_text(
        "earth_gravity_constant 3.986004415e14\nradius 6378136.3\nmax_degree 2\nend_of_head\n"
        "gfc 2 0 -4.8e-4 0\ngfc 2 1 0 0\ngfc 2 2 2.4e-6 -1.4e-6\n"
    )

    corners = np.array([[150, 100, -10], [250, 100, -10], [250, 200, 10], [150, 200, 10]])
    table("loop", np.c_[corners, np.roll(corners, -1, 0), np.tile([1, 0, 0.5], (4, 1))])
    table("points", [[20, 30, 5], [390, 150, -20]])

    elements = (np.arange(32) - 15.5) * 3e-4
    t = np.arange(400)[:, None] / 2e7 - (0.01 + np.hypot(elements - 5e-4, 0.01)) / 1540
    echo = np.cos(2 * np.pi * 5e6 * t) * np.exp(-((t / 3e-7) ** 2))
    np.save("rf.npy", echo + 0.01 * random.normal(size=echo.shape))
    scan = {"fs": 2e7, "fc": 5e6, "c": 1540, "pitch": 3e-4, "tx_angles": [0]}
    Path("scan.json").write_text(json.dumps(scan))
    table("pixels", np.stack(np.meshgrid(X, Z), axis=-1).reshape(-1, 2))


def python_results():
    """Pairs of a name and a result. A name may come twice, by two routes."""
    x, k, n, absorbance, reflectance = pairfold.read_table("spectrum.csv").values.T
    plan = pairfold.KramersKronigPlan(x, unit="nm")

    def constants(column, **options):
        return pairfold.optical_constants(
            pairfold.read_spectrum("spectrum.csv", ["1", column]), **options
        )

    yield "n_from_k", pairfold.kramers_kronig(x, k, unit="nm")
    yield "k_from_n", constants("n").k
    yield "k_from_n", plan.imaginary_part(n).values
    yield "n_from_absorbance", constants("A", thickness=1e-7, reflection=False).n
    yield (
        "n_from_absorbance",
        plan.real_part(plan.extinction("absorbance", absorbance, 1e-7)).values,
    )
    on_plate = {"thickness": 1e-7, "substrate": 1.2, "at_infinity": 1}
    yield "k_of_film", constants("A", **on_plate).k
    yield "k_of_film", plan.invert("absorbance", absorbance, **on_plate).k
    yield "k_by_atr", constants("A", crystal="diamond", at_infinity=1).k
    yield "n_at_an_angle", constants("R", angle=10).n
    yield "n_from_reflectance", constants("R").n
    yield (
        "n_from_reflectance",
        plan.refractive_index(reflectance, plan.phase(reflectance).values)[0],
    )

    fixed, moving = map(pairfold.read_point_cloud, ["fixed.csv", "moving.csv"])
    fit = pairfold.register_points(fixed, moving)
    yield "registration", fit.moved
    yield "transform", pairfold.transform_points(fit.transform, fixed)
    yield "estep", pairfold.cpd_estep(fixed, moving, 0.1).px
    yield "formula", pairfold.reduce("exp(-norm(x - y)) * y", {"x": moving}, {"y": fixed})
    yield "gaussian", pairfold.gaussian_sum(moving, fixed, sigma=0.3)
    yield "laplace", pairfold.laplace_sum(moving, fixed, length=0.3)
    yield "coulomb", pairfold.coulomb_sum(moving, fixed)
    yield "neighbours", pairfold.nearest_neighbours(moving, fixed).distances

    earth, field = pairfold.Gravity.earth(), pairfold.read_gravity_field("field.gfc")
    start = pairfold.read_states("states.csv", earth.mu).states
    yield "orbits", pairfold.propagate(earth, (0, 3000), start).states
    yield "orbits_in_field", pairfold.propagate(field, (0, 3000), start).states
    yield "equation", pairfold.integrate("sin(t) - x", (0, 2), start, order=1).states

    loop, points = pairfold.read_network("loop.csv"), pairfold.read_table("points.csv").values
    medium, periods = {"mu": 1, "nu": 0.3, "core": 2}, {"size_x": 400, "size_y": 300}
    slab = medium | periods | {"half_thickness": 50, "nx": 32, "ny": 24}
    yield "stress", pairfold.segment_stress(points, loop, **medium)
    yield "periodic_stress", pairfold.segment_stress(points, loop, **medium, **periods)
    yield "forces", pairfold.segment_forces(loop, **medium)
    yield "node_forces", pairfold.node_forces(pairfold.segment_forces(loop, **medium), loop.links)
    yield "traction", pairfold.film_tractions(loop, **slab)[0]
    film = pairfold.FreeFilm(**slab)
    film.solve(loop)
    yield "film_stress", film.stress(points)
    yield "film_plane", film.stress_on_plane(30)
    yield "film_forces", film.forces()
    yield "cut", pairfold.cut_to_film(loop, **periods, half_thickness=5)[0]

    recording = pairfold.read_recording("rf.npy", "scan.json")
    rf, scan = recording.data, recording.acquisition
    image = pairfold.beamform(rf, scan, X, Z)
    yield "image", image
    yield (
        "image",
        pairfold.BeamformingPlan(scan, pairfold.read_table("pixels.csv").values).beamform(rf),
    )
    yield "decibels", pairfold.log_compress(image)
    iq = pairfold.demodulate(rf, sampling_frequency=2e7, centre_frequency=5e6)
    yield "iq", iq
    yield "power", pairfold.doppler(iq, scan).power
    yield "fourier_sum", pairfold.delay_and_sum(iq, rf[:, 0], rf[:3])


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("inputs"))
        write_inputs()
        subprocess.run([BUILD / "bin/default_results"], check=True)
        yield {path.stem[4:]: np.load(path) for path in Path().glob("cpp_*.npy")}


def assert_same(name, found, expected):
    flat = np.ravel(found)
    values = np.r_[flat.real, flat.imag] if np.iscomplexobj(flat) else flat
    assert values.shape == expected[name].shape, name
    # A registration has a tolerance by default, within which a device and the host may differ.
    limit = 1e-4 if name in ("registration", "transform") else 1e-9
    assert np.abs(values - expected[name]).max() < limit * np.abs(expected[name]).max(), name


def test_the_command(expected):
    for name, (words, result_in) in COMMANDS.items():
        command = [BUILD / "bin/pairfold", *words.split()]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == (3 if "orbits" in name else 0), done.stderr
        rows = np.loadtxt(io.StringIO(done.stdout), delimiter=",", skiprows=1)
        assert_same(name, result_in(rows), expected)


def test_python_on_every_operation_that_has_options(expected, monkeypatch):
    performed, job = set(), _core.AsyncCall
    monkeypatch.setattr(
        _core, "AsyncCall", lambda name, given: performed.add(name) or job(name, given)
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pairfold.ResultWarning)
        results = list(python_results())
    for name, found in results:
        assert_same(name, found, expected)
    assert {name for name, _ in results} == expected.keys()
    assert performed >= _keywords.KEYWORDS.keys()


def test_octave(expected):
    script = Path(__file__).with_name("default_results.m")
    octave = ["octave-cli", "--no-init-file", "--no-history", "--path", BUILD / "matlab", script]
    subprocess.run(octave, check=True)
    for name in expected:
        assert_same(name, np.loadtxt(f"octave_{name}.txt"), expected)
