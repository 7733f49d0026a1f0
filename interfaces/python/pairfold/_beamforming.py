"""Ultrasound, in metres, seconds and hertz."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ._call import Array, ArrayLike, Path, Plan, as_array, call, call_for

Interpolation = Literal["nearest", "linear", "cubic", "fourier"]
Window = Literal["boxcar", "hann", "tukey"]


@dataclass(frozen=True, eq=False)
class Probe:
    """The elements' positions and normals, E x 3 each. With no normals they face +z."""

    positions: ArrayLike
    normals: ArrayLike | None = None

    @staticmethod
    def linear(elements: int, pitch: float) -> "Probe":
        """Along x, centred on the origin."""
        return Probe(**call("probe", locals()))

    @staticmethod
    def convex(elements: int, pitch: float, radius: float) -> "Probe":
        """On an arc that bulges towards +z, with its ends at z = 0."""
        return Probe(**call("probe", locals()))


@dataclass(frozen=True, eq=False)
class Wave:
    """One transmitted wave. `delay` is added to all its times."""

    kind: Literal["plane", "diverging", "focused", "element_delays", "arrival_times"]
    point: ArrayLike | None = None
    direction: ArrayLike | None = None
    f_number: float = 0
    times: ArrayLike | None = None
    delay: float = 0
    aperture: float = 0

    @staticmethod
    def plane(angle: float = 0) -> "Wave":
        """At an angle in radians from +z towards +x."""
        return Wave(**call("wave", locals()))

    @staticmethod
    def diverging(source: ArrayLike) -> "Wave":
        """From a point (x, y, z) behind the probe."""
        return Wave(**call("wave", locals()))

    @staticmethod
    def focused(focus: ArrayLike, origin: ArrayLike, aperture: float) -> "Wave":
        """From an aperture of this width, centred on `origin`."""
        return Wave(**call("wave", locals()))

    @staticmethod
    def element_delays(delays: ArrayLike) -> "Wave":
        """The time at which each element fires, or NaN if it does not."""
        return Wave(**call("wave", locals()))

    @staticmethod
    def arrival_times(times: ArrayLike) -> "Wave":
        """The time at which the wave reaches each pixel."""
        return Wave(**call("wave", locals()))


@dataclass(frozen=True, eq=False)
class Acquisition:
    """What a scanner did. The waves are compounded into one frame; `bandwidth` is in hertz."""

    probe: Probe
    waves: Sequence[Wave]
    samples: int
    sampling_frequency: float
    centre_frequency: float = 0
    start_time: float = 0
    bandwidth: float = 0
    sound_speed: float = 1540
    pulse_delay: float = 0


class BeamformingPlan(Plan):
    """Delay-and-sum onto pixels with rows (x, z) or (x, y, z), for a stream of frames.

    An `f_number` of 0 is the full aperture. `band` and `tolerance` are for "fourier".
    """

    def __init__(
        self,
        acquisition: Acquisition,
        pixels: ArrayLike,
        *,
        f_number: float = 0,
        interpolation: Interpolation = "linear",
        window: Window = "boxcar",
        taper: float = 0.5,
        band: tuple[float, float] | None = None,
        tolerance: float = 0,
    ) -> None:
        Plan.__init__(self, "BeamformingPlan", locals())

    def beamform(self, data: ArrayLike, *, analytic: bool = True) -> Array:
        """Returns [pixel] or [pixel, frame] from RF or IQ as [sample, channel, wave, frame].

        The axis of a single wave or frame may be left out. The image is complex, and RF is
        demodulated on the way, unless `analytic` is false. Data in int16 gives single precision.
        """
        result = call("BeamformingPlan/beamform", locals())
        image: Array = result["image"]
        return image if result["has_frames"] else image[:, 0]


def beamform(
    data: ArrayLike,
    acquisition: Acquisition,
    x: ArrayLike,
    z: ArrayLike,
    *,
    analytic: bool = True,
    f_number: float = 0,
    interpolation: Interpolation = "linear",
    window: Window = "boxcar",
    taper: float = 0.5,
    band: tuple[float, float] | None = None,
    tolerance: float = 0,
) -> Array:
    """Returns an image as [z, x] or [z, x, frame] on a grid; see `BeamformingPlan`."""
    axes = as_array(x, "x"), as_array(z, "z")
    if axes[0].ndim != 1 or axes[1].ndim != 1:
        raise ValueError("pairfold.beamform: x and z must be vectors; a plan takes any pixels")
    grid = np.stack(np.meshgrid(*axes), axis=-1)
    plan = BeamformingPlan(
        acquisition,
        grid.reshape(-1, 2),
        f_number=f_number,
        interpolation=interpolation,
        window=window,
        taper=taper,
        band=band,
        tolerance=tolerance,
    )
    image = plan.beamform(data, analytic=analytic)
    return image.reshape(grid.shape[:2] + image.shape[1:])


def demodulate(
    rf: ArrayLike,
    *,
    sampling_frequency: float,
    centre_frequency: float,
    start_time: float = 0,
    bandwidth: float = 0,
    decimation: int = 1,
) -> Array:
    """Returns IQ from RF as [sample, channel] or [sample, channel, frame], with no delay."""
    arguments = dict(locals())
    array = as_array(rf, "rf")
    single = array.ndim == 2
    iq = call_for("iq", "demodulate", arguments | {"rf": array[:, :, None] if single else array})
    return iq[:, :, 0] if single else iq


def log_compress(image: ArrayLike, *, dynamic_range: float = 60, reference: float = 0) -> Array:
    """Returns the envelope of [z, x] or [z, x, frame] in decibels, from -dynamic_range to 0.

    With no reference, 0 dB is each frame's own peak.
    """
    arguments = dict(locals())
    array = as_array(image, "image")
    frames = array.shape[2] if array.ndim == 3 else 1
    flat = array.reshape(-1, frames)
    return call_for("decibels", "log_compress", arguments | {"image": flat}).reshape(array.shape)


def delay_and_sum(
    spectra: ArrayLike,
    frequencies: ArrayLike,
    delays: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    start_time: float = 0,
) -> Array:
    """Returns sum_ek weights[p, e] spectra[k, e] exp(2 pi i f[k] (delays[p, e] - start_time))."""
    return call_for("image", "delay_and_sum", locals())


@dataclass(frozen=True, eq=False)
class Recording:
    """Channel data, how it was acquired, and notes on what the files left unsaid."""

    data: Array
    acquisition: Acquisition
    notes: list[str]


def read_recording(
    path: Path, parameters: Path | None = None, variable: str | None = None
) -> Recording:
    """Reads a MUST-style .mat file, or a .npy file with a JSON file of parameters."""
    found = call("read_recording", locals())
    fields = found["acquisition"][0]
    fields["probe"] = Probe(**fields["probe"][0])
    fields["waves"] = [Wave(**wave) for wave in fields["waves"]]
    return Recording(found["data"], Acquisition(**fields), found["notes"])
