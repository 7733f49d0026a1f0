from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from ._call import Array, ArrayLike, Fields, Path, Plan, Result, as_array, call
from ._files import Table
from ._keywords import takes_options

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _options


@dataclass(frozen=True, eq=False)
class Spectrum(Table):
    """A table of x and then each spectrum, with what its file says of them, or else None.

    A transmittance or a reflectance is a fraction. `anchor` is an x and the n that is listed there.
    """

    unit: str | None = None
    quantity: str | None = None
    anchor: Array | None = None
    notes: list[str] = field(default_factory=list)


@takes_options("read_spectrum")
def read_spectrum(
    path: Path,
    columns: Sequence[str] | None = None,
    **options: Unpack[_options.ReadSpectrumOptions],
) -> Spectrum:
    """Reads x and its values from a table, or a JCAMP-DX, OPUS, SPA or SPC file.

    It also reads a page of refractiveindex.info. `columns` holds names, or numbers from 1 as text.
    """
    return call(
        "read_spectrum", locals(), lambda found: Spectrum(**found.pop("stated")[0], **found)
    )


@dataclass(frozen=True, eq=False)
class OpticalConstants:
    """Each has a row for each x, and a column for each spectrum if there are several.

    Those that do not apply are None. `uncertainty` is that of the one that the integral gave.
    An iteration gives the spectrum that its result predicts, and the measured one less that. Its
    `converged`, `iterations` and fitted `thickness`, in metres, have one value for each spectrum.
    From a plan's `invert`, spectra are rows.
    """

    n: Array | None = None
    k: Array | None = None
    eps1: Array | None = None
    eps2: Array | None = None
    phase: Array | None = None
    uncertainty: Array | None = None
    predicted: Array | None = None
    residual: Array | None = None
    baseline: Array | None = None
    thickness: Array | None = None
    converged: Array | None = None
    iterations: Array | None = None


def _of_one(values: Array) -> Any:
    return values[:, 0] if values.ndim == 2 else values[0]


def _constants(found: dict[str, Any]) -> OpticalConstants:
    del found["sought"], found["axis_label"]
    return OpticalConstants(**{k: _of_one(v) if v.shape[-1] == 1 else v for k, v in found.items()})


@takes_options("optical_constants")
def optical_constants(
    spectrum: Spectrum | ArrayLike, **options: Unpack[_options.OpticalConstantsOptions]
) -> OpticalConstants:
    """Does what `pairfold kk` does, on what `read_spectrum` gives or on rows of x and values."""
    stated = None
    if isinstance(spectrum, Spectrum):
        stated = Fields(unit=spectrum.unit, quantity=spectrum.quantity, anchor=spectrum.anchor)
    table = as_array(spectrum.values if isinstance(spectrum, Table) else spectrum, "spectrum")
    if table.ndim != 2 or table.shape[1] < 2:
        raise ValueError("pairfold.optical_constants: spectrum needs columns of x and of values")
    arguments = {"x": table[:, 0], "values": table[:, 1:], "stated": stated, "options": options}
    return call("optical_constants", arguments, _constants)


@dataclass(frozen=True, eq=False)
class Spectra:
    """A transform's result, and if asked for, how far the unmeasured range could move it."""

    values: Array
    uncertainty: Array | None = None


def _on_rows(
    operation: str,
    arguments: dict[str, Any],
    names: Sequence[str],
    shape: Callable[[dict[str, Array]], Result],
) -> Result:
    """Runs an operation on one spectrum, or on one for each row, and returns the same."""
    spectra = {name: as_array(arguments[name], name) for name in names}
    if spectra[names[0]].ndim != 1:
        return call(operation, arguments | spectra, shape)
    rows = {name: array[None] for name, array in spectra.items()}
    return call(
        operation, arguments | rows, lambda found: shape({k: v[0] for k, v in found.items()})
    )


def _spectra(found: dict[str, Array]) -> Spectra:
    return Spectra(**found)


class KramersKronigPlan(Plan):
    """The Kramers-Kronig relations for spectra on the axis x, which only rises or only falls.

    A method takes one spectrum, or one in each row. Even steps in frequency take an FFT.
    """

    @takes_options("KramersKronigPlan")
    def __init__(self, x: ArrayLike, **options: Unpack[_options.KramersKronigPlanOptions]) -> None:
        """x needs its `unit`."""
        Plan.__init__(self, "KramersKronigPlan", locals())

    @takes_options("KramersKronigPlan/real_part")
    def real_part(
        self, imaginary: ArrayLike, **options: Unpack[_options.KramersKronigPlanRealPartOptions]
    ) -> Spectra:
        """n from k, or eps1 from eps2."""
        return _on_rows("KramersKronigPlan/real_part", locals(), ["imaginary"], _spectra)

    @takes_options("KramersKronigPlan/imaginary_part")
    def imaginary_part(
        self, real: ArrayLike, **options: Unpack[_options.KramersKronigPlanImaginaryPartOptions]
    ) -> Spectra:
        """k from n, or eps2 from eps1."""
        return _on_rows("KramersKronigPlan/imaginary_part", locals(), ["real"], _spectra)

    @takes_options("KramersKronigPlan/phase")
    def phase(
        self, reflectance: ArrayLike, **options: Unpack[_options.KramersKronigPlanPhaseOptions]
    ) -> Spectra:
        """The phase in radians of the reflection from a thick sample, at normal incidence."""
        return _on_rows("KramersKronigPlan/phase", locals(), ["reflectance"], _spectra)

    @takes_options("KramersKronigPlan/refractive_index")
    def refractive_index(
        self,
        reflectance: ArrayLike,
        phase: ArrayLike,
        **options: Unpack[_options.KramersKronigPlanRefractiveIndexOptions],
    ) -> tuple[Array, Array]:
        """n and k from a reflectance and its phase."""
        return _on_rows(
            "KramersKronigPlan/refractive_index",
            locals(),
            ["reflectance", "phase"],
            lambda found: (found["n"], found["k"]),
        )

    @takes_options("KramersKronigPlan/extinction")
    def extinction(
        self,
        kind: Literal["absorbance", "transmittance"],
        measured: ArrayLike,
        thickness: float,
        **options: Unpack[_options.KramersKronigPlanExtinctionOptions],
    ) -> Array:
        """k by Beer and Lambert, with no reflection, over a path in metres."""
        return _on_rows(
            "KramersKronigPlan/extinction", locals(), ["measured"], lambda found: found["k"]
        )

    @takes_options("KramersKronigPlan/invert")
    def invert(
        self,
        kind: Literal["absorbance", "transmittance", "reflectance"],
        measured: ArrayLike,
        **options: Unpack[_options.KramersKronigPlanInvertOptions],
    ) -> OpticalConstants:
        """n and k of a film on a `substrate`, of a sample on a `crystal`, or else of a mirror."""
        return _on_rows(
            "KramersKronigPlan/invert",
            locals(),
            ["measured"],
            lambda found: OpticalConstants(**found),
        )


@takes_options("kramers_kronig")
def kramers_kronig(
    x: ArrayLike, k: ArrayLike, **options: Unpack[_options.KramersKronigOptions]
) -> Array:
    """Returns the refractive index n from the extinction k at x, which needs its `unit`.

    k is one spectrum, or has one in each row.
    """
    return _on_rows("kramers_kronig", locals(), ["k"], lambda found: found["n"])
