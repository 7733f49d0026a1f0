from dataclasses import dataclass
from typing import Any, Literal

from ._call import Array, ArrayLike, Plan, as_array, call

Unit = Literal["per_cm", "um", "nm", "eV", "THz"]
Rule = Literal["linear", "corrected"]
Tail = Literal["automatic", "taper"] | float


@dataclass(frozen=True, eq=False)
class Spectra:
    """A transform's result, and if asked for, how far the unmeasured range could move it."""

    values: Array
    uncertainty: Array | None = None


def _on_rows(method: str, arguments: dict[str, Any], *names: str) -> dict[str, Array]:
    """Calls a method on one spectrum, or on one for each row, and returns the same."""
    spectra = {name: as_array(arguments[name], name) for name in names}
    single = spectra[names[0]].ndim == 1
    rows = {name: array[None] if single else array for name, array in spectra.items()}
    results = call(f"KramersKronigPlan/{method}", arguments | rows)
    return {name: array[0] if single else array for name, array in results.items()}


class KramersKronigPlan(Plan):
    """The Kramers-Kronig relations for spectra on the axis x, which only rises or only falls.

    A method takes one spectrum, or one in each row. Results are at `output_points` if those are
    given. Even steps in frequency take an FFT; on other axes a tolerance allows the far field.

    Beyond each end a spectrum follows its tail: "taper", or the exponent of a power of frequency.
    """

    def __init__(
        self,
        x: ArrayLike,
        *,
        unit: Unit = "per_cm",
        rule: Rule = "linear",
        output_points: ArrayLike | None = None,
        allow_fft: bool = True,
        tolerance: float = 0,
    ) -> None:
        Plan.__init__(self, "KramersKronigPlan", locals())

    def real_part(
        self,
        imaginary: ArrayLike,
        *,
        at_infinity: float = 1,
        anchor: tuple[float, float] | None = None,
        low_tail: Tail = "automatic",
        high_tail: Tail = "automatic",
        uncertainty: bool = False,
    ) -> Spectra:
        """n from k, or eps1 from eps2. An anchor (x, n) takes the place of `at_infinity`."""
        return Spectra(**_on_rows("real_part", locals(), "imaginary"))

    def imaginary_part(
        self,
        real: ArrayLike,
        *,
        at_infinity: float = 1,
        low_tail: Tail = "automatic",
        high_tail: Tail = "automatic",
        uncertainty: bool = False,
    ) -> Spectra:
        """k from n, or eps2 from eps1."""
        return Spectra(**_on_rows("imaginary_part", locals(), "real"))

    def phase(
        self,
        reflectance: ArrayLike,
        *,
        low_tail: Tail = "automatic",
        high_tail: Tail = "automatic",
        uncertainty: bool = False,
    ) -> Spectra:
        """The phase in radians of the reflection from a thick sample, at normal incidence."""
        return Spectra(**_on_rows("phase", locals(), "reflectance"))

    def refractive_index(self, reflectance: ArrayLike, phase: ArrayLike) -> tuple[Array, Array]:
        """n and k from a reflectance and its phase."""
        results = _on_rows("refractive_index", locals(), "reflectance", "phase")
        return results["n"], results["k"]

    def extinction(
        self, kind: Literal["absorbance", "transmittance"], measured: ArrayLike, thickness: float
    ) -> Array:
        """k of a film, whose thickness is in metres."""
        return _on_rows("extinction", locals(), "measured")["k"]


def kramers_kronig(
    x: ArrayLike,
    k: ArrayLike,
    *,
    unit: Unit = "per_cm",
    rule: Rule = "linear",
    tolerance: float = 0,
    at_infinity: float = 1,
    anchor: tuple[float, float] | None = None,
    low_tail: Tail = "automatic",
    high_tail: Tail = "automatic",
) -> Array:
    """Returns the refractive index n from the extinction k at x; see `KramersKronigPlan`."""
    plan = KramersKronigPlan(x, unit=unit, rule=rule, tolerance=tolerance)
    return plan.real_part(
        k, at_infinity=at_infinity, anchor=anchor, low_tail=low_tail, high_tail=high_tail
    ).values
