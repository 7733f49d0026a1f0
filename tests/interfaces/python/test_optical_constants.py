import numpy as np
import pytest

import pairfold

X = np.linspace(4000, 500, 701)
INDEX = np.sqrt(2.25 + 8e4 / (1730**2 - X**2 - 60j * X) + 4e4 / (1150**2 - X**2 - 80j * X))


def film_absorbance(metres, plate):
    """Airy's sum on an endless substrate."""
    front, back = (1 - INDEX) / (1 + INDEX), (INDEX - plate) / (INDEX + plate)
    passage = np.exp(2j * np.pi * INDEX * 100 * metres * X)
    through = (1 + front) * (1 + back) * passage / (1 + front * back * passage**2)
    return -2 * np.log10(abs(through * (1 + plate) / 2))


def atr_reflectance(index):
    """Unpolarised on an index of 2.4 at 45 degrees, where p reflects the square of s."""
    along = 2.4 * np.sqrt(0.5)
    across = np.sqrt(index**2 - along**2 + 0j)
    s = abs((along - across) / (along + across)) ** 2
    return (s + s**2) / 2


def test_a_series_of_films_on_a_tabulated_substrate_gives_each_thickness():
    plate = 3.3 + X / 4e4 + 0.01j
    thicknesses = [3e-6, 7e-6]
    found = pairfold.optical_constants(
        np.column_stack([X, *(film_absorbance(metres, plate) for metres in thicknesses)]),
        unit="cm-1",
        quantity="absorbance",
        thickness="fit",
        substrate=plate,
        back_face=False,
        at_infinity=1.5,
    )
    assert found.thickness == pytest.approx(thicknesses, rel=1e-3)
    assert abs(found.n + 1j * found.k - INDEX[:, None]).max() < 1e-3
    assert found.converged.all()


def test_a_substrate_follows_rows_that_are_out_of_order():
    plate = 2.4 + X / 4e3
    rows = np.r_[300:701, 0:301]
    found = pairfold.optical_constants(
        np.c_[X, film_absorbance(2e-6, plate)][rows],
        unit="cm-1",
        quantity="absorbance",
        thickness=2e-6,
        substrate=plate[rows],
        back_face=False,
        at_infinity=1.5,
    )
    assert abs(found.n + 1j * found.k - INDEX[rows]).max() < 1e-3


def test_a_plan_inverts_an_image_of_floats():
    indices = np.sqrt(2.25 + np.linspace(0.1, 1, 5)[:, None] * (INDEX**2 - 2.25))
    image = atr_reflectance(indices).astype(np.float32)
    plan = pairfold.KramersKronigPlan(X, unit="cm-1")
    found = plan.invert("reflectance", image, crystal=2.4, at_infinity=1.5)
    assert found.k.dtype == np.float32
    assert abs(found.n + 1j * found.k - indices).max() < 1e-3
    assert abs(found.predicted + found.residual - image).max() < 1e-6

    with pytest.raises(pairfold.WrongResultError, match="has not converged") as failure:
        plan.invert("reflectance", image[-1], crystal=2.4, at_infinity=1.5, max_iterations=2)
    assert (failure.value.result.converged, failure.value.result.iterations) == (False, 2)
    with pytest.raises(ValueError, match=r"substrate.*, or .*crystal"):
        plan.invert("absorbance", image)


def test_a_file_in_any_order_is_cut_to_a_range(tmp_path):
    rows = np.roll(np.c_[X, 100 * atr_reflectance(INDEX)], 300, axis=0)
    np.savetxt(tmp_path / "s.csv", rows, delimiter=",", header="cm-1,ATR %R", comments="")
    spectrum = pairfold.read_spectrum(tmp_path / "s.csv", quantity="atr", range=(500, 3500))
    found = pairfold.optical_constants(spectrum, crystal=2.4, at_infinity=1.5)
    assert abs(found.k - np.roll(INDEX.imag, 300)[rows[:, 0] <= 3500]).max() < 1e-3
    with pytest.raises(ValueError, match="or reflection=False for a solution"):
        pairfold.optical_constants(rows, unit="cm-1", quantity="absorbance", thickness=1e-6)
