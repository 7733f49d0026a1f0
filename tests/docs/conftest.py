"""Generates the files that the manual's snippets name."""

import json
import os
import subprocess

import numpy as np
import pytest
from snippets import ROOT

OCTAVE = ["octave-cli", "--no-init-file", "--no-history", "--path", ROOT / "build/openmp/matlab"]


def save(path, header, *columns):
    np.savetxt(path, np.column_stack(columns), delimiter=",", header=header, comments="")


def write_measured_spectra(folder, x, index):
    def s_polarised(medium, degrees):
        along, across = medium * np.sin(np.radians(degrees)), medium * np.cos(np.radians(degrees))
        inside = np.sqrt(index**2 - along**2)
        return np.abs((across - inside) / (across + inside)) ** 2

    front, back = (1 - index) / (1 + index), (index - 2.43) / (index + 2.43)
    passage = np.exp(2j * np.pi * index * 1.5e-4 * x)
    through = (1 + front) * (1 + back) * passage / (1 + front * back * passage**2) * 3.43 / 2
    save(folder / "coating.csv", "cm-1,T", x, np.abs(through) ** 2)
    total = s_polarised(2.38, 45)
    save(folder / "liquid.csv", "cm-1,Absorbance", x, -np.log10((total + total**2) / 2))
    save(folder / "polished.csv", "cm-1,R", x, s_polarised(1, 30))


def write_spectra(folder):
    x = np.linspace(400, 4000, 901)
    index = np.sqrt(2.2 + 4e4 / (1730**2 - x**2 - 30j * x))
    save(folder / "spectrum.csv", "wavenumber (cm-1),k", x, index.imag)
    reflectance = np.abs((index - 1) / (index + 1)) ** 2
    save(folder / "series.csv", "energy,cold,hot", x / 8066, reflectance, reflectance)
    pairs = "".join(f"{a},{b:.6f}\n" for a, b in zip(x, 10 * index.imag, strict=True))
    labels = "##JCAMP-DX=5\n##XUNITS=1/CM\n##YUNITS=ABSORBANCE\n##NPOINTS=901\n"
    (folder / "film.jdx").write_text(f"{labels}##XYPOINTS=(XY..XY)\n{pairs}##END=\n")
    write_measured_spectra(folder, x, index)
    energy = np.geomspace(1000, 0.001, 400)
    metal = np.sqrt(1 - 15**2 / (energy**2 + 0.6j * energy))
    table = zip(1.24 / energy, metal, strict=True)
    rows = "".join(f"      {um} {n.real} {n.imag}\n" for um, n in table)
    (folder / "aluminium.yml").write_text(f"DATA:\n  - type: tabulated nk\n    data: |\n{rows}")


def write_clouds(folder):
    points = np.random.default_rng(1).random((200, 3)) * [3, 2, 1]
    axes = "".join(f"property double {axis}\n" for axis in "xyz")
    header = f"ply\nformat ascii 1.0\nelement vertex 200\n{axes}end_header"
    np.savetxt(folder / "a.ply", points, header=header, comments="")
    np.savetxt(folder / "b.ply", points + 0.1, header=header, comments="")
    for name in ("more.csv", "points.csv"):
        save(folder / name, "x,y,z", points)
    save(folder / "samples.csv", "x,y,z,weight", points, points[:, 0])


def write_orbits(folder):
    (folder / "states.csv").write_text("x,y,z,vx,vy,vz\n7000,0,0,0,6,4.7\n")
    terms = {(n, m): 1e-7 for n in range(2, 21) for m in range(n + 1)} | {(2, 0): -4.84e-4}
    (folder / "EGM2008.gfc").write_text(
        "earth_gravity_constant 3.986004415e14\nradius 6378136.3\nmax_degree 20\nend_of_head\n"
        + "".join(f"gfc {n} {m} {c} 0\n" for (n, m), c in terms.items())
    )
    # The seed's orbit would come down within a day.
    opm = (ROOT / "tests/fuzz/seeds/opm/full.opm").read_text()
    (folder / "probe.opm").write_text(opm.replace("X = 6778.5", "X = 7300"))
    (folder / "finals2000A.all").write_text(
        "".join(
            f"24 3{day:2} {60369 + day}.00 I  0.000000 0.000000  0.300000 0.000000  I-0.0030000\n"
            for day in range(1, 6)
        )
    )


def write_dislocations(folder):
    square = np.array([[1, 1, 0], [2, 1, 0], [2, 2, 0], [1, 2, 0]])
    burgers = np.tile([0, 0, 1], (4, 1))
    for name, nodes in (("segments.csv", 100 * square), ("outside.csv", 100 * square + [0, 0, 90])):
        save(folder / name, "x1,y1,z1,x2,y2,z2,bx,by,bz", nodes, np.roll(nodes, -1, 0), burgers)
    nodes = "".join(
        f"0,{n} {x} {y} {z} 2 0\n0,{(n + 1) % 4} 0 0 1\n0 0 1\n0,{(n - 1) % 4} 0 0 -1\n0 0 1\n"
        for n, (x, y, z) in enumerate(10000 * square)
    )
    (folder / "network.data").write_text(
        "dataFileVersion = 4\nnumFileSegments = 1\nminCoordinates = [ 0 0 -29412 ]\n"
        f"maxCoordinates = [ 58824 58824 29412 ]\nnodeCount = 4\nnodalData =\n{nodes}"
    )
    (folder / "network.ctrl").write_text("shearModulus = 54.6e9\npois = 0.324\nrc = 6\n")


def write_recordings(folder):
    np.save(folder / "rf.npy", np.random.default_rng(1).normal(size=(900, 16)))
    parameters = {"fs": 20e6, "fc": 5e6, "c": 1540, "pitch": 3e-4, "tx_angles": [0]}
    (folder / "scan.json").write_text(json.dumps(parameters))
    code = """RF = sin((1:900)' * (1.5 + (1:16) / 100));
        param = struct('fs', 20e6, 'fc', 5e6, 'c', 1540, 'pitch', 3e-4, 'TXdelay', zeros(1, 16));
        save -v7 scan.mat RF param
        RF = sin((1:200)' * (1.5 + (1:16) / 100) + reshape(1:16, 1, 1, []));
        param.PRF = 5000;
        save -v7 flow.mat RF param"""
    subprocess.run([*OCTAVE, "--eval", code], cwd=folder, check=True)


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    for write in (write_spectra, write_clouds, write_orbits, write_dislocations, write_recordings):
        write(folder)
    return folder


@pytest.fixture
def run(inputs, tmp_path, monkeypatch):
    """Moves into a folder with those files, and gives a function that runs a command there."""
    for path in inputs.iterdir():
        (tmp_path / path.name).symlink_to(path)
    (tmp_path / "build").symlink_to(ROOT / "build")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(ROOT / "build/openmp/bin"), prepend=os.pathsep)
    for name in ("ALLOW_RUN_AS_ROOT", "ALLOW_RUN_AS_ROOT_CONFIRM", "MCA_rmaps_base_oversubscribe"):
        monkeypatch.setenv(f"OMPI_{name}", "1")

    def run_command(*command):
        ended = subprocess.run(command, capture_output=True, text=True, check=False)
        assert ended.returncode == 0, ended.stderr

    return run_command
