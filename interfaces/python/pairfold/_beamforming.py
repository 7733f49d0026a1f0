"""Ultrasound, in metres, seconds and hertz."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from ._call import Array, ArrayLike, Plan, as_array, call_for, call_into
from ._device import reshaped
from ._keywords import takes_options

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _options


@dataclass(frozen=True, eq=False)
class Probe:
    """The elements' positions and normals, E x 3 each. With no normals they face +z.

    An `element_width` of 0 stands for their spacing.
    """

    positions: ArrayLike
    normals: ArrayLike | None = None
    element_width: float = 0

    @staticmethod
    def linear(elements: int, pitch: float, *, element_width: float = 0) -> Probe:
        """Along x, centred on the origin."""
        return call_into(Probe, "probe", locals())

    @staticmethod
    def convex(elements: int, pitch: float, radius: float, *, element_width: float = 0) -> Probe:
        """On an arc that bulges towards +z, with its ends at z = 0."""
        return call_into(Probe, "probe", locals())


@dataclass(frozen=True, eq=False)
class Wave:
    """One transmitted wave. `delay` is added to all its times.

    `receivers` has the element that each channel records after it, or -1 for a channel to leave
    out. Without it, channel e is element e.
    """

    kind: Literal["plane", "diverging", "focused", "element_delays", "arrival_times"]
    point: ArrayLike | None = None
    direction: ArrayLike | None = None
    f_number: float = 0
    times: ArrayLike | None = None
    delay: float = 0
    aperture: float = 0
    receivers: ArrayLike | None = None

    @staticmethod
    def plane(angle: float = 0) -> Wave:
        """At an angle in radians from +z towards +x."""
        return call_into(Wave, "wave", locals())

    @staticmethod
    def diverging(source: ArrayLike) -> Wave:
        """From a point (x, y, z) behind the probe."""
        return call_into(Wave, "wave", locals())

    @staticmethod
    def focused(focus: ArrayLike, origin: ArrayLike, aperture: float) -> Wave:
        """From an aperture of this width, centred on `origin`."""
        return call_into(Wave, "wave", locals())

    @staticmethod
    def element_delays(delays: ArrayLike) -> Wave:
        """The time at which each element fires, or NaN if it does not."""
        return call_into(Wave, "wave", locals())

    @staticmethod
    def arrival_times(times: ArrayLike) -> Wave:
        """The time at which the wave reaches each pixel."""
        return call_into(Wave, "wave", locals())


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
    f_number: float | None = None
    frame_rate: float = 0


class BeamformingPlan(Plan):
    """Delay-and-sum onto given pixels, for a stream of frames."""

    @takes_options("BeamformingPlan")
    def __init__(
        self,
        acquisition: Acquisition,
        pixels: ArrayLike,
        **options: Unpack[_options.BeamformingPlanOptions],
    ) -> None:
        """`pixels` has rows (x, z) or (x, y, z)."""
        Plan.__init__(self, "BeamformingPlan", locals())

    @takes_options("BeamformingPlan/beamform")
    def beamform(
        self, data: ArrayLike, **options: Unpack[_options.BeamformingPlanBeamformOptions]
    ) -> Array:
        """Returns [pixel] or [pixel, frame] from RF or IQ as [sample, channel, wave, frame].

        The axis of a single wave or frame may be left out. An image that no echo reaches raises
        WrongResultError.
        """
        return call_for("image", "BeamformingPlan/beamform", locals())


@takes_options("beamform")
def beamform(
    data: ArrayLike,
    acquisition: Acquisition,
    x: ArrayLike,
    z: ArrayLike,
    *,
    y: float | ArrayLike = 0,
    **options: Unpack[_options.BeamformOptions],
) -> Array:
    """Returns an image as [z, x] or [z, x, frame] on a grid in the plane y.

    With several y it is a volume, [z, x, y]. A `result` of flow has no axis of frames.
    """
    return call_for("image", "beamform", locals())


@dataclass(frozen=True, eq=False)
class Flow:
    """Doppler's maps. The velocity is in m/s towards the probe, or None without a frame rate."""

    power: Array
    velocity: Array | None = None


@takes_options("doppler")
def doppler(
    image: ArrayLike, acquisition: Acquisition, **options: Unpack[_options.DopplerOptions]
) -> Flow:
    """Returns the flow in complex images, such as [z, x, frame], over their last axis.

    With `ensemble`, the maps have a last axis that counts the ensembles.
    """
    return call_into(Flow, "doppler", locals())


@takes_options("demodulate")
def demodulate(rf: ArrayLike, **options: Unpack[_options.DemodulateOptions]) -> Array:
    """Returns IQ from RF as [sample, channel] or [sample, channel, frame], with no delay."""
    array = as_array(rf, "rf")
    single = array.ndim == 2
    iq = call_for(
        "iq", "demodulate", {"rf": array[:, :, None] if single else array, "options": options}
    )
    return iq[:, :, 0] if single else iq


@takes_options("log_compress")
def log_compress(image: ArrayLike, **options: Unpack[_options.LogCompressOptions]) -> Array:
    """Returns the envelope of [z, x] or [z, x, frame] in decibels, from -dynamic_range to 0."""
    array = as_array(image, "image")
    flat = reshaped(array, (-1, array.shape[2] if array.ndim == 3 else 1))
    levels = call_for("decibels", "log_compress", {"image": flat, "options": options})
    decibels: Array = reshaped(levels, array.shape)
    return decibels


@takes_options("delay_and_sum")
def delay_and_sum(
    spectra: ArrayLike,
    frequencies: ArrayLike,
    delays: ArrayLike,
    weights: ArrayLike | None = None,
    **options: Unpack[_options.DelayAndSumOptions],
) -> Array:
    """Returns sum_ek weights[p, e] spectra[k, e] exp(2 pi i f[k] (delays[p, e] - start_time))."""
    return call_for("image", "delay_and_sum", locals())
