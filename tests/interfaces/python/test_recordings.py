"""Ultrasound files and grids."""

import json

import numpy as np
import pytest

import pairfold


@pytest.fixture
def files(tmp_path):
    scan = {"fs": 2e7, "fc": 5e6, "c": 1540, "pitch": 3e-4, "n_elements": 6, "prf": 4000}
    scan |= {"tx_angles": [0, 0.1], "rx_elements": [[0, 1, 2, 3], [2, 3, None, 5]]}
    (tmp_path / "scan.json").write_text(json.dumps(scan))
    rf = np.arange(50 * 4 * 2 * 5, dtype=np.int16).reshape(5, 2, 4, 50).T
    np.save(tmp_path / "rf.npy", rf)
    return rf, (tmp_path / "rf.npy", tmp_path / "scan.json")


def test_a_recording_is_read_whole_or_in_part(files):
    rf, paths = files
    whole = pairfold.read_recording(*paths)
    assert whole.data.dtype == np.float64
    assert whole.data.flags.c_contiguous
    np.testing.assert_array_equal(whole.data, rf)
    assert whole.acquisition.frame_rate == 2000
    np.testing.assert_array_equal(whole.acquisition.waves[1].receivers, [2, 3, -1, 5])

    part = pairfold.read_recording(*paths, frames=range(3, 9), as_stored=True)
    assert (part.data.dtype, part.frames_in_file) == (np.int16, 5)
    np.testing.assert_array_equal(part.data, rf[..., 3:])
    for frames in (range(5, 6), range(-1, 2), range(0, 4, 2)):
        with pytest.raises(ValueError, match="frames must"):
            pairfold.read_recording(*paths, frames=frames)


def test_only_waves_that_fan_out_get_a_sector():
    probe = pairfold.Probe.linear(64, 3e-4)
    x = probe.positions[:, 0]

    def sector_of(waves):
        return pairfold.image_grid(pairfold.Acquisition(probe, waves, 1000, 1e7, 2.5e6)).sector

    def by_delays(focus, firing=True):
        delays = -np.hypot(x - focus[0], focus[2]) / 1540
        return pairfold.Wave.element_delays(np.where(firing, delays - delays.min(), np.nan))

    foci = [(0.05 * np.sin(a), 0, 0.05 * np.cos(a)) for a in (-0.6, 0, 0.5)]
    for make in (by_delays, lambda focus: pairfold.Wave.focused(focus, (0, 0, 0), 0.02)):
        sector = sector_of([make(focus) for focus in foci])
        np.testing.assert_allclose(sector.angles[[0, -1]], [-0.6, 0.5], atol=0.01)
        np.testing.assert_allclose(sector.apex, 0, atol=1e-4)
    assert sector_of([by_delays((line, 0, 0.01), abs(x - line) < 4e-3) for line in x]) is None
    assert sector_of([pairfold.Wave.diverging(element) for element in probe.positions]) is None
    assert sector_of([pairfold.Wave.element_delays(x * s / 1540) for s in (-0.3, 0.3)]) is None


def test_scan_conversion_keeps_what_is_linear_in_range_and_angle():
    sector = pairfold.Sector([1, 1.5, 3], np.linspace(-0.5, 0.7, 5), (0.2, -1))
    x, z = np.linspace(-2, 3, 23), np.linspace(2.5, -1, 19)
    across, down = (sector.pixels - sector.apex).T
    polar = np.stack([np.hypot(across, down), np.arctan2(across, down)], axis=-1)
    found = pairfold.scan_convert(polar.reshape(*sector.shape, 2), sector, x, z, fill=-9)

    ranges, angles = np.hypot(x - 0.2, z[:, None] + 1), np.arctan2(x - 0.2, z[:, None] + 1)
    inside = (abs(ranges - 2) <= 1) & (abs(angles - 0.1) <= 0.6)
    assert 50 < inside.sum() < inside.size / 2
    np.testing.assert_allclose(found, np.where(inside[..., None], np.dstack([ranges, angles]), -9))
    for image, problem in ((np.ones((3, 5), complex), "is complex"), (np.ones((5, 3)), "3 ranges")):
        with pytest.raises(ValueError, match=problem):
            pairfold.scan_convert(image, sector, x, z)
