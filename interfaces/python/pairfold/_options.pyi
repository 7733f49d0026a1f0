# Made by scripts/write-options from the tables in interfaces/operations/jobs.
# ruff: noqa: E501
# fmt: off
from collections.abc import Sequence
from typing import Literal, TypedDict

from typing_extensions import Required

from ._call import ArrayLike, Date, Path
from ._kernel_sums import FarFieldPlan
from ._orbits import Atmosphere, Burn, FixedSegments
from ._registration import Transform

class BeamformingPlanOptions(TypedDict, total=False):
    f_number: float | None
    interpolation: Literal["nearest", "linear", "cubic", "fourier", "automatic"]
    window: Literal["boxcar", "hann", "tukey"]
    taper: float
    band: ArrayLike | None
    tolerance: float
    fold: Literal["sum", "coherence_factor", "multiply_and_sum"]

class BeamformingPlanBeamformOptions(TypedDict, total=False):
    analytic: bool
    result: Literal["image", "envelope", "db", "velocity", "power"]
    dynamic_range: float
    reference: float | None
    clutter_filter: Literal["polynomial", "svd", "none"]
    clutter_rank: int | None
    lag: int
    smoothing: int
    ensemble: int | None
    check_finite: bool
    precision: Literal["double", "float"] | None

class FreeFilmOptions(TypedDict, total=False):
    mu: Required[float]
    nu: Required[float]
    core: Required[float]
    size_x: Required[float]
    size_y: Required[float]
    half_thickness: Required[float]
    images: int | None
    nx: Required[int]
    ny: Required[int]
    may_twist: bool

class FreeFilmForcesOptions(TypedDict, total=False):
    core_energy: float | None
    subset: ArrayLike | None
    tolerance: float
    check_finite: bool
    precision: Literal["double", "float"] | None

class FreeFilmSolveOptions(TypedDict, total=False):
    tolerance: float
    check_finite: bool
    precision: Literal["double", "float"] | None

class FreeFilmStressOptions(TypedDict, total=False):
    part: Literal["total", "image"]
    tolerance: float
    check_finite: bool
    precision: Literal["double", "float"] | None

class FreeFilmStressOnPlaneOptions(TypedDict, total=False):
    part: Literal["total", "image"]
    tolerance: float
    check_finite: bool
    precision: Literal["double", "float"] | None

class KramersKronigPlanOptions(TypedDict, total=False):
    unit: str | None
    rule: Literal["linear", "corrected"]
    output_points: ArrayLike | None
    allow_fft: bool
    tolerance: float

class KramersKronigPlanExtinctionOptions(TypedDict, total=False):
    check_finite: bool
    precision: Literal["double", "float"] | None

class KramersKronigPlanImaginaryPartOptions(TypedDict, total=False):
    at_infinity: float
    low_tail: Literal["automatic", "taper"] | float | None
    high_tail: Literal["automatic", "taper"] | float | None
    allow_gain: bool
    uncertainty: bool
    check_finite: bool
    precision: Literal["double", "float"] | None

class KramersKronigPlanInvertOptions(TypedDict, total=False):
    thickness: Literal["fit"] | float | None
    substrate: Path | ArrayLike | None
    back_face: bool
    substrate_thickness: float | None
    fringes: bool | None
    crystal: Path | ArrayLike | None
    angle: float | None
    polarisation: Literal["s", "p", "unpolarised"] | float | None
    bounces: float
    baseline: Literal["none", "constant", "linear", "quadratic"]
    anchor_k: float
    step_tolerance: float
    max_iterations: int
    at_infinity: float
    anchor: ArrayLike | None
    low_tail: Literal["automatic", "taper"] | float | None
    high_tail: Literal["automatic", "taper"] | float | None
    allow_gain: bool
    uncertainty: bool
    check_finite: bool
    precision: Literal["double", "float"] | None

class KramersKronigPlanPhaseOptions(TypedDict, total=False):
    low_tail: Literal["automatic", "taper"] | float | None
    high_tail: Literal["automatic", "taper"] | float | None
    allow_gain: bool
    uncertainty: bool
    check_finite: bool
    precision: Literal["double", "float"] | None

class KramersKronigPlanRealPartOptions(TypedDict, total=False):
    at_infinity: float
    anchor: ArrayLike | None
    low_tail: Literal["automatic", "taper"] | float | None
    high_tail: Literal["automatic", "taper"] | float | None
    allow_gain: bool
    uncertainty: bool
    check_finite: bool
    precision: Literal["double", "float"] | None

class KramersKronigPlanRefractiveIndexOptions(TypedDict, total=False):
    check_finite: bool
    precision: Literal["double", "float"] | None

class BeamformOptions(TypedDict, total=False):
    f_number: float | None
    interpolation: Literal["nearest", "linear", "cubic", "fourier", "automatic"]
    window: Literal["boxcar", "hann", "tukey"]
    taper: float
    band: ArrayLike | None
    tolerance: float
    fold: Literal["sum", "coherence_factor", "multiply_and_sum"]
    analytic: bool
    result: Literal["image", "envelope", "db", "velocity", "power"]
    dynamic_range: float
    reference: float | None
    clutter_filter: Literal["polynomial", "svd", "none"]
    clutter_rank: int | None
    lag: int
    smoothing: int
    ensemble: int | None
    check_finite: bool
    precision: Literal["double", "float"] | None

class CoulombSumOptions(TypedDict, total=False):
    tolerance: float
    plan: FarFieldPlan | None
    period: ArrayLike | None
    check_finite: bool
    precision: Literal["double", "float"] | None

class CpdEstepOptions(TypedDict, total=False):
    outliers: float
    tolerance: float
    check_finite: bool
    precision: Literal["double", "float"] | None

class CutToFilmOptions(TypedDict, total=False):
    size_x: Required[float]
    size_y: Required[float]
    half_thickness: Required[float]
    length: float | None
    check_finite: bool
    precision: Literal["double", "float"] | None

class DelayAndSumOptions(TypedDict, total=False):
    start_time: float
    check_finite: bool
    precision: Literal["double", "float"] | None

class DemodulateOptions(TypedDict, total=False):
    sampling_frequency: Required[float]
    centre_frequency: float
    start_time: float
    bandwidth: float
    decimation: int
    check_finite: bool
    precision: Literal["double", "float"] | None

class DopplerOptions(TypedDict, total=False):
    clutter_filter: Literal["polynomial", "svd", "none"]
    clutter_rank: int | None
    lag: int
    smoothing: int
    ensemble: int | None
    check_finite: bool
    precision: Literal["double", "float"] | None

class FilmTractionsOptions(TypedDict, total=False):
    mu: Required[float]
    nu: Required[float]
    core: Required[float]
    size_x: Required[float]
    size_y: Required[float]
    half_thickness: Required[float]
    images: int | None
    nx: Required[int]
    ny: Required[int]
    tolerance: float
    check_finite: bool
    precision: Literal["double", "float"] | None

class GaussianSumOptions(TypedDict, total=False):
    tolerance: float
    plan: FarFieldPlan | None
    period: ArrayLike | None
    check_finite: bool
    precision: Literal["double", "float"] | None

class IntegrateOptions(TypedDict, total=False):
    tolerance: float
    absolute_tolerance: float
    max_step: float
    max_segments: int
    fixed: FixedSegments | None
    degree: int
    max_iterations: int
    order: Required[int]
    discontinuities: ArrayLike | None
    force_samples: int
    sample_times: ArrayLike | None
    sample_interval: float | None

class KramersKronigOptions(TypedDict, total=False):
    unit: str | None
    rule: Literal["linear", "corrected"]
    output_points: ArrayLike | None
    allow_fft: bool
    tolerance: float
    at_infinity: float
    anchor: ArrayLike | None
    low_tail: Literal["automatic", "taper"] | float | None
    high_tail: Literal["automatic", "taper"] | float | None
    allow_gain: bool
    check_finite: bool
    precision: Literal["double", "float"] | None

class LaplaceSumOptions(TypedDict, total=False):
    tolerance: float
    plan: FarFieldPlan | None
    period: ArrayLike | None
    check_finite: bool
    precision: Literal["double", "float"] | None

class LogCompressOptions(TypedDict, total=False):
    dynamic_range: float
    reference: float | None
    check_finite: bool
    precision: Literal["double", "float"] | None

class NearestNeighboursOptions(TypedDict, total=False):
    check_finite: bool
    precision: Literal["double", "float"] | None

class NodeForcesOptions(TypedDict, total=False):
    count: int | None
    check_finite: bool
    precision: Literal["double", "float"] | None

class OpticalConstantsOptions(TypedDict, total=False):
    quantity: Literal["k", "n", "eps2", "eps1", "absorbance", "transmittance", "reflectance", "atr"] | None
    thickness: Literal["fit"] | float | None
    substrate: Path | ArrayLike | None
    reflection: bool | None
    back_face: bool
    substrate_thickness: float | None
    fringes: bool | None
    crystal: Path | ArrayLike | None
    angle: float | None
    polarisation: Literal["s", "p", "unpolarised"] | float | None
    bounces: float
    baseline: Literal["none", "constant", "linear", "quadratic"]
    anchor_k: float
    step_tolerance: float
    max_iterations: int
    unit: str | None
    rule: Literal["linear", "corrected"]
    output_points: ArrayLike | None
    allow_fft: bool
    tolerance: float
    at_infinity: float
    anchor: ArrayLike | None
    low_tail: Literal["automatic", "taper"] | float | None
    high_tail: Literal["automatic", "taper"] | float | None
    allow_gain: bool
    uncertainty: bool
    check_finite: bool
    precision: Literal["double", "float"] | None

class PropagateOptions(TypedDict, total=False):
    tolerance: float
    absolute_tolerance: float
    max_step: float
    max_segments: int
    fixed: FixedSegments | None
    degree: int
    max_iterations: int
    surface_radius: float | None
    event_radius: float
    stop_at_event: bool
    max_crossings: Literal["all"] | int | None
    sample_times: ArrayLike | None
    sample_interval: float | None
    epoch: Date | None
    eop: Path | None
    sun: bool
    moon: bool
    drag: ArrayLike | None
    atmosphere: Atmosphere | Path | None
    bulge_exponent: float
    radiation: ArrayLike | None
    burns: Sequence[Burn] | Path | None
    transitions: bool
    covariance: ArrayLike | None
    check_finite: bool
    precision: Literal["double", "float"] | None

class ReadGravityFieldOptions(TypedDict, total=False):
    mu: float | None
    radius: float | None
    rotation_rate: float | None
    rotation_angle: float
    epoch: Date | None

class ReadSpectrumOptions(TypedDict, total=False):
    quantity: Literal["k", "n", "eps2", "eps1", "absorbance", "transmittance", "reflectance", "atr"] | None
    range: ArrayLike | None

class ReduceOptions(TypedDict, total=False):
    reduction: Literal["sum", "logsumexp", "softmax_sum", "shifted_sum", "min", "max", "k_smallest"]
    over: Literal["j", "i"]
    k: int
    cutoff: float | None
    tolerance: float
    plan: FarFieldPlan | None
    positions: str | None
    period: ArrayLike | None
    check_finite: bool
    precision: Literal["double", "float"] | None

class RegisterPointsOptions(TypedDict, total=False):
    motion: Literal["rigid", "affine", "nonrigid"]
    classic: bool
    scale: bool | None
    outliers: float | None
    normalize: bool
    beta: float | None
    lambda_: float | None
    geodesic: float | None
    max_iterations: int
    stop: float | None
    tolerance: float | None
    float_pairs: bool
    start: Transform | ArrayLike | None
    sigma2: float | None
    rotations: int | None
    landmarks: ArrayLike | None
    landmark_error: float
    matches: bool
    check_finite: bool
    precision: Literal["double", "float"] | None

class SegmentForcesOptions(TypedDict, total=False):
    mu: Required[float]
    nu: Required[float]
    core: Required[float]
    applied: ArrayLike | None
    core_energy: float | None
    subset: ArrayLike | None
    size_x: float | None
    size_y: float | None
    size_z: float | None
    images: int | None
    tolerance: float
    check_finite: bool
    precision: Literal["double", "float"] | None

class SegmentStressOptions(TypedDict, total=False):
    mu: Required[float]
    nu: Required[float]
    core: Required[float]
    size_x: float | None
    size_y: float | None
    size_z: float | None
    images: int | None
    tolerance: float
    check_finite: bool
    precision: Literal["double", "float"] | None

class TransformPointsOptions(TypedDict, total=False):
    check_finite: bool
    precision: Literal["double", "float"] | None
