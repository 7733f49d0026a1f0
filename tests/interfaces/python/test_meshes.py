"""Meshes and poses, against NumPy's own reading of the files and its own algebra."""

import dataclasses

import numpy as np
import pytest

import pairfold

POSE = np.array([[0, -2, 0.5, 10], [1, 0, 0, 20], [0, 0, 1, 30], [0, 0, 0, 1]])
POINTS = np.array([[0, 0, 0], [2, 0, 0], [0, 1, 0], [0, 0, 3], [np.nan] * 3])
MESH = pairfold.Mesh(
    POINTS,
    faces=np.array([[0, 2, 1, -1], [0, 1, 3, 2]]),
    normals=np.tile([0.6, 0, 0.8], (5, 1)),
    colours=np.arange(15).reshape(5, 3) / 255,
    properties={"intensity": np.arange(5, dtype="u2")},
    face_properties={"texcoord": np.float32([[0, 1] * 3 + [np.nan] * 2, [0.5] * 8])},
)


def test_a_moved_mesh_is_written_with_all_that_it_has(tmp_path):
    pairfold.write_mesh(tmp_path / "a.ply", pairfold.transform_mesh(POSE, MESH))
    header, body = (tmp_path / "a.ply").read_bytes().split(b"end_header\n")
    assert b"property uchar blue\nproperty ushort intensity\nelement face 2\n" in header
    vertices = np.frombuffer(body, "3<f8, 3<f8, 3u1, <u2", 5)
    np.testing.assert_allclose(vertices["f0"], POINTS @ POSE[:3, :3].T + POSE[:3, 3])
    normals = MESH.normals @ np.linalg.inv(POSE[:3, :3])
    np.testing.assert_allclose(vertices["f1"], normals / np.linalg.norm(normals[0]), atol=1e-15)
    assert vertices["f2"].ravel().tolist() == list(range(15))

    again = pairfold.read_mesh(tmp_path / "a.ply")
    np.testing.assert_array_equal(again.faces, MESH.faces)
    np.testing.assert_array_equal(again.colours, MESH.colours)
    np.testing.assert_equal(again.properties, MESH.properties)
    np.testing.assert_equal(again.face_properties, MESH.face_properties)
    assert again.properties["intensity"].dtype == np.uint16
    np.testing.assert_array_equal(pairfold.read_point_cloud(tmp_path / "a.ply"), again.points)


def test_what_only_its_format_holds_passes_through(tmp_path):
    text = b"v 1 0 0\nv 0 1 0\nv 0 0 1\nusemtl caf\xe9\nf 1 2 3\n"
    (tmp_path / "a.obj").write_bytes(text)
    mesh = pairfold.transform_mesh(np.eye(4), pairfold.read_mesh(tmp_path / "a.obj"))
    pairfold.write_mesh(tmp_path / "b.obj", mesh)
    assert (tmp_path / "b.obj").read_bytes() == text
    with pytest.warns(pairfold.ResultWarning, match='b.off leaves out the OBJ lines "usemtl"'):
        pairfold.write_mesh(tmp_path / "b.off", mesh)


def test_a_bad_mesh_is_refused_and_nothing_is_written(tmp_path):
    for message, change in {
        "faces has 5, but the points are numbered from 0 to 4": {"faces": [[0, 1, 5]]},
        "normals is an array of 4 x 3 but must have a row for each": {"normals": POINTS[:4]},
        "from 0 to 1": {"colours": MESH.colours * 255},
        'another name than "nx"': {"properties": {"nx": np.ones(5)}},
        "each of the 2 faces": {"face_properties": {"area": np.ones(3)}},
        "infinite": {"points": POINTS + np.inf},
    }.items():
        with pytest.raises(ValueError, match=message):
            pairfold.write_mesh(tmp_path / "a.ply", dataclasses.replace(MESH, **change))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_holes_pass_through_and_the_input_is_untouched(dtype):
    points = np.asfortranarray([[1, np.nan, 3], [1, 2, 3]], dtype)
    moved = pairfold.transform_points(POSE, points)
    np.testing.assert_array_equal(moved, [[np.nan] * 3, [7.5, 21, 33]])
    assert np.isnan(points[0, 1])
    with pytest.raises(ValueError, match="not finite"):
        pairfold.transform_points(POSE, [[np.nan, np.inf, 0]])


@pytest.mark.filterwarnings("ignore::pairfold.ResultWarning")
def test_a_pose_is_a_matrix_in_and_out(tmp_path):
    np.savetxt(tmp_path / "in.txt", POSE)
    transform = pairfold.read_transform(tmp_path / "in.txt")
    np.testing.assert_array_equal(transform.homogeneous, POSE)
    pairfold.write_transform(tmp_path / "out.txt", transform)
    np.testing.assert_array_equal(np.loadtxt(tmp_path / "out.txt"), POSE)

    moving = np.random.default_rng(1).random((50, 3))
    fixed = pairfold.transform_points(POSE, moving)
    fit = pairfold.register_points(fixed, moving, motion="affine", start=POSE, sigma2=1e-4)
    np.testing.assert_allclose(fit.transform.homogeneous, POSE, atol=1e-6)

    with pytest.raises(ValueError, match="looks transposed"):
        pairfold.transform_points(POSE.T, moving)
    warp = dataclasses.replace(transform, centres=moving, coefficients=moving, width=1)
    for call in (
        lambda: warp.homogeneous,
        lambda: pairfold.write_transform(tmp_path / "w.txt", warp),
    ):
        with pytest.raises(ValueError, match="cannot hold a warp"):
            call()
