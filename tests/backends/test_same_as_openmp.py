"""Real data gives the same results on a device as on OpenMP. Both commands must be built."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

BUILD = Path(__file__).parents[2] / "build"

# The folder of the data, the command, and the largest difference as a share of the peak.
JOBS = {
    "recording": (
        "beamforming",
        "beamform PWI_disk.mat --x -0.0125:0.0125:51 --z 0.01:0.035:51 --precision double",
        1e-12,
    ),
    "scans": (
        "registration",
        "register --fixed bun000.ply --moving bun045_le.ply",
        1e-3,  # neighbours are found in float, so the last pairs may differ
    ),
    "copper": (
        "dislocation",
        "stress 180chains_16.10e.data --points copper_points.csv --images 0"
        " --mu 54.6e9 --nu 0.324 --core 6",
        1e-12,
    ),
}


@pytest.mark.skipif("PAIRFOLD_CASES" not in os.environ, reason="PAIRFOLD_CASES is not set")
@pytest.mark.parametrize("job", JOBS)
def test_sycl_gives_what_openmp_gives(job, tmp_path):
    topic, command, limit = JOBS[job]
    results = []
    for preset in ("openmp", "sycl"):
        output = tmp_path / f"{preset}.npy"
        program = (BUILD / preset / "bin/pairfold").resolve()
        folder = Path(os.environ["PAIRFOLD_CASES"], topic, "public")
        subprocess.run([program, *command.split(), "-o", output], cwd=folder, check=True)
        results.append(np.load(output))
    expected, found = results
    difference = np.abs(found - expected).max() / np.abs(expected).max()
    print(f"{job}: {difference:.1e} of the peak")
    assert difference <= limit
