"""Which cases the manual shows, and under what names."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass
class Row:
    job: str
    case: str
    rivals: str = ""  # with spaces between them
    notes: dict[str, str] = field(default_factory=dict)  # a format for each counter


RIVALS = {
    "100_transforms": "100 transforms",
    "csr": "PyMUST's matrix",
    "csr_power": "PyMUST with its matrix built",
    "csr_threads": "PyMUST's matrix on all cores",
    "dense": "dense E-steps",
    "direct": "the direct sum",
    "exact": "no tolerance",
    "fast_math": "a fast-math loop",
    "ferreus": "ferreus-bbfmm",
    "finufft": "FINUFFT",
    "free": "the cube alone",
    "functor": "a functor",
    "jax": "JAX",
    "keops": "KeOps",
    "numpy": "NumPy",
    "octave": "Octave",
    "odeint": "Boost.Odeint",
    "one_ring": "one ring of images",
    "openmp": "an OpenMP loop",
    "products": "its products alone",
    "pymust": "PyMUST",
    "pymust_power": "PyMUST",
    "python": "Python",
    "scipy": "SciPy",
    "separate": "separate calls",
    "serial": "a serial loop",
    "stream": "streaming stores",
    "update": "negating in place",
}

ERROR = {"error": "error {:.0e}"}
PEAK = {"peak_MB": "peak memory {:,.0f} MB"}
WORKSPACE = {"workspace_MB": "workspace {:.1f} MB"}
STEPS = {"em_steps": "{:.0f} iterations"}
ADDED = ERROR | {"MB": "adds {:,.0f} MB"}
GROWTH = {
    "time_over_tenth": "{:.1f}\u00d7 the time of a tenth of the points",
    "MB_over_tenth": "{:.1f}\u00d7 their memory",
}
MILLION = STEPS | PEAK | {"over_100k": "{:.1f}\u00d7 the time of 100,000", "error": "{:.4f}° off"}
LAUNCHES = {"fused_launches": "{:.0f} launch", "separate_launches": "{:,.0f} if separate"}
MULTIPOLES = "direct ferreus fmm3dpy jaxfmm"
TYPES = ("float", "double")

KERNELS = [
    ("Gaussian sum, 20,000²", "gaussian", "keops fast_math serial"),
    ("Segment stress, 8,000²", "stress", "fast_math openmp"),
    ("E-step, 3,000²", "estep", "serial"),
    ("Kramers-Kronig's direct sum, 90,001 even points", "kramers_kronig_even", "serial"),
    ("Kramers-Kronig's direct sum, 10,000 uneven points", "kramers_kronig_uneven", "serial"),
]
BEAMFORMING = {
    "linear": "IQ, linear",
    "full_aperture": "IQ, the full aperture",
    "cubic_hann": "IQ, cubic with a Hann window",
    "rf_to_b_mode": "16-bit RF to decibels",
    "fourier_to_b_mode": "RF to decibels by the Fourier sum",
}
BINDINGS = {
    "gaussian": "Gaussian sum, 4,000²",
    "spectrum": "Kramers-Kronig, 4,000 uneven points",
    "registration": "Registration, 700 and 600 points",
    "orbits": "1,024 orbits",
    "stress": "Stress, 2,000 \u00d7 1,500",
    "images": "Beamforming, 16 frames of 250² pixels",
}

# For each job of the headline, every peer and baseline that the suite has.
HEADLINE = [
    Row("Gaussian sum, 20,000², float", "kernel/gaussian/float", "keops fast_math serial"),
    Row("Segment stress, 8,000²", "kernel/stress/double", "fast_math openmp"),
    Row("Kramers-Kronig, 90,001 even points", "kramers_kronig/versus/uniform", "scipy"),
    Row("Kramers-Kronig, 4,001 uneven points", "kramers_kronig/versus/silicon", "kkcalc"),
    Row("Rigid registration, 2,966 points", "registration/default/rigid", "rustcpd"),
    Row("Non-rigid registration, 2,966 points", "registration/default/nonrigid", "rustcpd"),
    Row("1,024 orbits with J2", "picard/ensemble/j2", "heyoka odeint"),
    Row("256 orbits in a field of degree 20", "picard/ensemble/20x20", "heyoka odeint"),
    Row(
        "Beamforming, 32 frames, float", "beamforming/versus/32_frames", "csr_threads csr ultraspy"
    ),
    Row("Fourier delay-and-sum, float", "beamforming/versus/fourier_sum", "finufft"),
]

TABLES = {
    "kernels": [
        *(
            Row(f"{job}, {real}", f"kernel/{name}/{real}", rivals)
            for job, name, rivals in KERNELS
            for real in TYPES
        ),
        Row("Direct Fourier sum, float", "kernel/delay_and_sum/float", "numpy serial"),
        Row("B-mode, one frame, float", "kernel/b_mode_1_frame/float", "serial"),
        Row("B-mode, 32 frames, float", "kernel/b_mode_32_frames/float", "serial"),
        Row("1,024 orbits with J2, double", "kernel/orbits/double", "serial"),
    ],
    "formulas": [
        Row(job, f"formulas/{name}", rivals, notes)
        for job, name, rivals, notes in [
            (
                "A new gradient, 1,000²",
                "first_result",
                "",
                {"first_ms": "{:.1f} ms the first time"},
            ),
            ("Gaussian, 20,000²", "functor/gaussian", "functor jax keops", {}),
            ("Matérn 5/2, 20,000²", "functor/matern", "functor jax keops", {}),
            ("Log-sum-exp, 20,000²", "functor/logsumexp", "functor jax keops", {}),
            ("The Gaussian's gradient, 20,000²", "functor/gradient", "functor jax keops", {}),
            ("Gaussian in 700 dimensions, 5,000²", "wide/gaussian", "numpy products", {}),
            ("The same, with 700 columns of weights", "wide/weights", "numpy products", {}),
            ("E-step in 700 dimensions, 5,000²", "wide/estep", "numpy", {}),
            ("The nearest neighbour in 3-D, 100,000²", "neighbours/1", "scipy", {}),
            ("100 neighbours in 3-D, 100,000²", "neighbours/100", "scipy", {}),
        ]
    ],
    "far_field": [
        Row(f"{job}, to {tolerance}", f"far_field/{name}", rivals, notes)
        for job, tolerance, name, rivals, notes in [
            ("Kramers-Kronig, 10⁶ points", "1e-8", "gain/kramers_kronig", "direct", ADDED | GROWTH),
            ("Coulomb, 10⁶ charges", "1e-4", "gain/coulomb", MULTIPOLES, ADDED | GROWTH),
            ("The same on a sphere", "1e-4", "gain/coulomb_sphere", MULTIPOLES, ADDED | GROWTH),
            ("The same in a periodic cube", "1e-4", "periodic/coulomb", "free", {}),
            ("Coulomb, 10⁶ charges", "1e-7", "gain/coulomb_fine", "direct", ADDED | GROWTH),
            ("Coulomb, 10⁵ charges", "1e-4", "gain/coulomb_100k", "direct", ADDED),
            ("Coulomb, 1,000 charges", "1e-4", "small/coulomb", "direct", {}),
            ("Tractions, two 512² faces", "1e-6", "gain/tractions", "direct", ADDED | GROWTH),
            ("Tractions, two 22² faces", "1e-6", "small/tractions", "direct", {}),
            ("E-step, 50,000², at the first width", "1e-4", "gain/estep/first", "direct", ADDED),
            ("E-step, at 0.4 of that width", "1e-4", "gain/estep/narrower", "direct", ADDED),
        ]
    ],
    "kramers_kronig": [
        Row(job, f"kramers_kronig/{name}", rivals, notes)
        for job, name, rivals, notes in [
            ("90,001 even points, corrected rule", "versus/uniform", "scipy direct", {}),
            ("The same, linear rule, with planning", "alone/uniform_with_plan/double", "", {}),
            ("Silicon, 4,001 uneven points, with planning", "versus/silicon", "kkcalc", {}),
            ("A film, 90,001 points", "versus/film", "scipy 100_transforms", {}),
            ("1,000 ATR spectra of 1,801 points", "alone/atr_image", "", {}),
            ("10,000,000 even points", "alone/ten_million", "", PEAK),
        ]
    ],
    "registration": [
        Row(job, f"registration/{name}", rivals, notes)
        for job, name, rivals, notes in [
            ("2,966 points, rigid", "default/rigid", "rustcpd", ERROR),
            ("2,966 points, non-rigid", "default/nonrigid", "rustcpd", ERROR),
            ("Whole faces, non-rigid", "default/face", "", ERROR),
            ("100,000 points, nearly aligned", "default/nearly_aligned", "small_gicp", ERROR),
            ("10⁶ points, rigid", "million/surface", "", MILLION),
            ("10⁶ points, non-rigid", "million/warp", "", STEPS | PEAK),
            ("Classic, 2,966 points, rigid", "pycpd/rigid", "rustcpd pycpd", ERROR),
            ("Classic, 2,966 points, non-rigid", "pycpd/nonrigid", "rustcpd pycpd", ERROR),
            ("Classic, whole faces", "face/30", "dense", STEPS | ERROR),
        ]
    ],
    "orbits": [
        Row("1,024 orbits with J2, ten revolutions", "picard/ensemble/j2", "heyoka odeint", ERROR),
        Row("256 orbits, degree 20, a day", "picard/ensemble/20x20", "heyoka odeint", ERROR),
        Row("1,000 orbits with all forces, a day", "picard/ensemble/all_forces", "brahe", ERROR),
        *(
            Row(
                f"One orbit, {count:,} segments of degree {degree}",
                f"picard/fixed/degree{degree}/segments{count}",
                "separate",
                LAUNCHES,
            )
            for degree, count in [(32, 1000), (128, 10), (512, 10)]
        ),
    ],
    "dislocation": [
        Row(job, f"dislocation/{name}/double", rivals, notes)
        for job, name, rivals, notes in [
            ("Tractions", "tractions", "fast_math openmp", {}),
            (
                "Freeing the faces",
                "image_solve",
                "",
                {"image_percent": "the image stress adds {:.1f}%"} | PEAK,
            ),
            ("Forces", "forces", "", {}),
            ("Forces in the periodic cell, to 1e-4", "periodic_forces", "one_ring exact", {}),
        ]
    ],
    "beamforming": [
        Row("32 frames of IQ", "beamforming/versus/32_frames", "csr_threads csr ultraspy"),
        Row("Planning, and one frame", "beamforming/versus/plan_and_frame", "pymust"),
        Row(
            "Planning, and RF to power Doppler", "beamforming/versus/plan_and_power", "pymust_power"
        ),
        Row("RF to power Doppler", "beamforming/versus/power", "csr_power"),
        Row("IQ, linear, 1 frame of 11 waves", "beamforming/alone/compound/11", ""),
        Row("Fourier sum", "beamforming/versus/fourier_sum", "finufft direct", ERROR),
        *(
            Row(f"{job}, {frames}", f"beamforming/alone/{name}/{frames.split()[0]}", "", WORKSPACE)
            for name, job in BEAMFORMING.items()
            for frames in ("1 frame", "32 frames")
            if (name, frames) != ("linear", "32 frames")  # which is the first row
        ),
    ],
    "phase_product": [
        Row(f"{factor.title()}, {mode}", f"phase_product/{factor}/{mode}/column_major", rival)
        for factor in ("linear", "exponential")
        for mode, rival in (("write", "stream"), ("multiply", "update"))
    ],
    "bindings": [Row(job, f"bindings/{name}", "python octave") for name, job in BINDINGS.items()],
}
