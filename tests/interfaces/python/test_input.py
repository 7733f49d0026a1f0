"""Arrays of every kind give the plain array's result, and bad input gives ValueError."""

import copy
import inspect
import tracemalloc

import numpy as np
import pytest

import pairfold

POINTS = np.random.default_rng(2).random((12, 3))
SEGMENTS = np.random.default_rng(3).random((5, 9))
MEDIUM = {"mu": 1, "nu": 0.3, "core": 0.1}
FILM = {"size_x": 3, "size_y": 3, "half_thickness": 2, "nx": 4, "ny": 4}
PULSE = {"sampling_frequency": 4e7, "centre_frequency": 5e6}
ACQUISITION = pairfold.Acquisition(
    pairfold.Probe.linear(3, 3e-4), [pairfold.Wave.plane()], 64, **PULSE
)
RF = np.random.default_rng(4).random((64, 3))
IDENTITY = pairfold.Transform(np.eye(3), np.zeros(3))
SETS = {"targets": POINTS, "sources": POINTS[:7]}

CALLS = [
    (pairfold.gaussian_sum, {**SETS, "weights": np.ones(7), "sigma": 1, "tolerance": 0.1}),
    (pairfold.laplace_sum, {**SETS, "length": 1}),
    (pairfold.nearest_neighbours, {**SETS, "k": 2}),
    (
        pairfold.kramers_kronig,
        {"x": np.arange(1.0, 6), "k": np.zeros(5), "unit": "eV", "at_infinity": 1},
    ),
    (pairfold.register_points, {"fixed": POINTS, "moving": POINTS[:9], "outliers": 0.1}),
    (pairfold.cpd_estep, {"fixed": POINTS, "moving": POINTS[:9], "sigma2": 1}),
    (pairfold.transform_points, {"transform": IDENTITY, "points": POINTS}),
    (
        pairfold.propagate,
        {
            "gravity": pairfold.Gravity.two_body(1),
            "interval": np.array([0, 1.0]),
            "start": np.array([[1.0, 0, 0, 0, 1, 0]]),
            "degree": 15,
        },
    ),
    (pairfold.segment_stress, {"points": POINTS, "segments": SEGMENTS, **MEDIUM}),
    (pairfold.segment_forces, {"segments": SEGMENTS, "applied": np.zeros(6), **MEDIUM}),
    (pairfold.film_tractions, {"segments": SEGMENTS, **FILM, **MEDIUM}),
    (
        pairfold.beamform,
        {
            "data": RF,
            "acquisition": ACQUISITION,
            "x": np.zeros(2),
            "z": np.ones(2) * 1e-3,
            "f_number": 1,
        },
    ),
    (pairfold.demodulate, {"rf": RF, **PULSE, "decimation": 2}),
    (pairfold.delay_and_sum, {"spectra": RF, "frequencies": np.ones(64), "delays": POINTS}),
]
each_call = pytest.mark.parametrize(
    ("call", "arguments"), CALLS, ids=[c.__name__ for c, _ in CALLS]
)


def spoilt(value, has_holes):
    """Versions of an argument that no call can take."""
    yield from ("text", [[1, 2], [3]], {"a": 1}, object(), np.ones((2,) * 5))
    if isinstance(value, np.ndarray):
        for bad in (np.inf,) if has_holes else (np.nan, np.inf):
            array = value.copy()
            array.flat[-1] = bad
            yield array
        yield np.ma.masked_greater(value, -1)
        yield list(np.ma.masked_greater(value, -1))
    elif isinstance(value, int | float):
        yield from (np.nan, 1j, [1, 2])


@each_call
def test_each_bad_argument_is_refused(call, arguments):
    call(**arguments)
    for name, value in arguments.items():
        takes_scans = call in (pairfold.transform_points, pairfold.register_points)
        for bad in spoilt(value, has_holes=takes_scans and name != "weights"):
            with pytest.raises(ValueError, match="pairfold"):
                call(**arguments | {name: bad})


@each_call
@pytest.mark.filterwarnings("ignore::pairfold.ResultWarning")
def test_no_shape_or_size_crashes(call, arguments):
    shapes = [(), (0,), (1,), (0, 0), (0, 3), (3, 0), (2, 2), (1, 9), (12, 3, 0), (64, 3, 1, 0)]
    for name in arguments:
        for other in (*map(np.ones, shapes), -1, 0, 1e300, 2**62):
            try:
                call(**arguments | {name: other})
            except ValueError as error:
                assert "pairfold" in str(error)
            except pairfold.WrongResultError as error:
                assert error.result is not None


def test_messages_name_the_argument_and_the_cause(tmp_path):
    for message, call in {
        r"sources\(2, 1\) is not finite": lambda: pairfold.coulomb_sum(
            POINTS, np.where(POINTS[2, 1] == POINTS, np.nan, POINTS)
        ),
        "targets is an array of 3 but must be a matrix": lambda: pairfold.coulomb_sum(
            [1, 2, 3], POINTS
        ),
        "sources is complex": lambda: pairfold.coulomb_sum(POINTS, POINTS + 1j),
        "rigid, affine or nonrigid": lambda: pairfold.register_points(
            POINTS, POINTS, motion="bent"
        ),
        "k is 13 but must be a whole number from 0 to 12": lambda: pairfold.nearest_neighbours(
            POINTS, POINTS, 13
        ),
        "weights": lambda: pairfold.cpd_estep(POINTS, POINTS, 1, []),
        "change the unit": lambda: pairfold.nearest_neighbours(*np.float32([[[1e21]], [[0]]])),
        "absent.csv": lambda: pairfold.read_table(tmp_path / "absent.csv"),
        "another kind": lambda: pairfold.coulomb_sum(
            POINTS, POINTS, tolerance=0.1, plan=pairfold.KramersKronigPlan([1, 2], unit="eV")
        ),
    }.items():
        with pytest.raises(ValueError, match=message):
            call()


class OnlyDLPack:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


def test_any_layout_or_type_gives_the_same_result():
    whole = np.arange(36.0).reshape(12, 3) % 7
    padded = np.zeros(12, [("flag", "u1"), ("point", "f8", 3)])
    padded["point"] = whole
    unaligned = np.frombuffer(b"-" + whole.tobytes(), offset=1).reshape(12, 3)
    expected = pairfold.gaussian_sum(whole, POINTS, sigma=2)
    for same in (
        whole.tolist(),
        whole.astype(object),
        list(np.ma.masked_less(whole, 0)),
        whole.astype(">f8"),
        whole.astype(np.uint8),
        whole.astype(np.int16),
        whole.astype(np.float32),
        whole.astype(np.longdouble),
        whole[::-1, ::-1].copy()[::-1, ::-1],
        np.repeat(whole, 2, axis=1)[:, ::2],
        padded["point"],
        unaligned,
        OnlyDLPack(whole),
    ):
        assert (pairfold.gaussian_sum(same, POINTS, sigma=2) == expected).all()
    repeated = np.broadcast_to(whole[3], (4, 3))
    assert (pairfold.gaussian_sum(repeated, POINTS, sigma=2) == expected[3]).all()


def test_arrays_go_in_without_a_copy(form):
    sources = form(np.ones((200_000, 3)))
    tracemalloc.start()
    pairfold.coulomb_sum(form(POINTS), sources)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < sources.nbytes / 10


def test_a_plan_cannot_be_copied():
    with pytest.raises(TypeError, match="make another"):
        copy.copy(pairfold.FarFieldPlan())


def test_everything_public_is_documented():
    for name in pairfold.__all__:
        assert inspect.getdoc(getattr(pairfold, name)), name
    assert pairfold.build_info().version == pairfold.__version__
