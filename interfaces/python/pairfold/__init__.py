"""Fused sums over pairs, and five solvers that are built on them.

Arrays of float32 or float64 are read where they lie, in any order. Bad input raises ValueError. A
result that is known to be wrong raises WrongResultError, and an uncertain one warns with
ResultWarning. Calls release the GIL, take turns if they come from several threads, and stop at
Ctrl-C.
"""

from . import _core
from ._beamforming import (
    Acquisition,
    BeamformingPlan,
    Flow,
    Probe,
    Wave,
    beamform,
    delay_and_sum,
    demodulate,
    doppler,
    log_compress,
)
from ._dislocation import (
    FilmReport,
    FreeFilm,
    Network,
    cut_to_film,
    film_tractions,
    node_forces,
    read_network,
    segment_forces,
    segment_stress,
)
from ._ephemerides import Ephemeris, read_oem, write_oem
from ._equations import Solutions, integrate
from ._files import Table, read_point_cloud, read_table
from ._formulas import Selection, reduce
from ._grids import ImageGrid, Sector, image_grid, scan_convert
from ._info import BuildInfo, build_info
from ._kernel_sums import (
    FarFieldPlan,
    Neighbours,
    coulomb_sum,
    gaussian_sum,
    laplace_sum,
    nearest_neighbours,
)
from ._kramers_kronig import (
    KramersKronigPlan,
    OpticalConstants,
    Spectra,
    Spectrum,
    kramers_kronig,
    optical_constants,
    read_spectrum,
)
from ._lazy_tensor import LazyTensor, Pm, Vi, Vj
from ._mesh import Mesh, read_mesh, transform_mesh, write_mesh
from ._orbits import (
    Atmosphere,
    Burn,
    FixedSegments,
    Gravity,
    States,
    Trajectories,
    propagate,
    read_gravity_field,
    read_states,
)
from ._recordings import Recording, read_recording
from ._registration import (
    EStep,
    Matches,
    Registration,
    Transform,
    cpd_estep,
    read_transform,
    register_points,
    transform_points,
    write_transform,
)
from ._verdict import ResultWarning, WrongResultError

__version__ = _core.version

__all__ = [
    "Acquisition",
    "Atmosphere",
    "BeamformingPlan",
    "BuildInfo",
    "Burn",
    "EStep",
    "Ephemeris",
    "FarFieldPlan",
    "FilmReport",
    "FixedSegments",
    "Flow",
    "FreeFilm",
    "Gravity",
    "ImageGrid",
    "KramersKronigPlan",
    "LazyTensor",
    "Matches",
    "Mesh",
    "Neighbours",
    "Network",
    "OpticalConstants",
    "Pm",
    "Probe",
    "Recording",
    "Registration",
    "ResultWarning",
    "Sector",
    "Selection",
    "Solutions",
    "Spectra",
    "Spectrum",
    "States",
    "Table",
    "Trajectories",
    "Transform",
    "Vi",
    "Vj",
    "Wave",
    "WrongResultError",
    "beamform",
    "build_info",
    "coulomb_sum",
    "cpd_estep",
    "cut_to_film",
    "delay_and_sum",
    "demodulate",
    "doppler",
    "film_tractions",
    "gaussian_sum",
    "image_grid",
    "integrate",
    "kramers_kronig",
    "laplace_sum",
    "log_compress",
    "nearest_neighbours",
    "node_forces",
    "optical_constants",
    "propagate",
    "read_gravity_field",
    "read_mesh",
    "read_network",
    "read_oem",
    "read_point_cloud",
    "read_recording",
    "read_spectrum",
    "read_states",
    "read_table",
    "read_transform",
    "reduce",
    "register_points",
    "scan_convert",
    "segment_forces",
    "segment_stress",
    "transform_mesh",
    "transform_points",
    "write_mesh",
    "write_oem",
    "write_transform",
]
