"""clFFT-dwarfs cfd against NumPy. Every new number of cells costs a compile, so the tests share one mesh."""

import itertools
import shutil
import subprocess
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from resuming import ResumingTest

# A sheared box of six tetrahedra, whose floor is a ramp.
POINTS = np.array([(x, y + 0.2 * x, z) for z in (0, 1) for y in (0, 1) for x in (0, 1)]) / 10
CELLS = [(0, a, a + b, 7) for a, b, _ in itertools.permutations((1, 2, 4))]
FLOOR = {0, 1, 4, 5}


def faces_of(cell):
    """Each face's points, its neighbour as the classic format has it, and its outward normal."""
    for corner in cell:
        face = sorted(set(cell) - {corner})
        a, b, c = POINTS[face]
        normal = np.cross(b - a, c - a) / 2
        others = [number for number, other in enumerate(CELLS, 1) if other != cell and set(face) < set(other)]
        neighbour = others[0] if others else 0 if set(face) < FLOOR else -1
        yield face, neighbour, normal * np.sign(normal @ (a - POINTS[corner]))


def volume_of(cell):
    return abs(np.linalg.det(POINTS[list(cell[1:])] - POINTS[cell[0]])) / 6


def classic_text():
    rows = [[volume_of(cell)] + [x for _, k, normal in faces_of(cell) for x in (k, *normal)] for cell in CELLS]
    return "6\n" + "".join(" ".join(map(str, row)) + "\n" for row in rows)


def su2_text():
    lines = ["NDIME= 3", "NELEM= 6", *(f"10 {' '.join(map(str, cell))} {i}" for i, cell in enumerate(CELLS))]
    lines += ["NPOIN= 8", *(" ".join(map(str, point)) for point in POINTS), "NMARK= 2"]
    for name, kind in (("ramp", 0), ("far", -1)):
        faces = [face for cell in CELLS for face, k, _ in faces_of(cell) if k == kind]
        lines += [f"MARKER_TAG= {name}", f"MARKER_ELEMS= {len(faces)}", *(f"5 {c} {a} {b}" for a, b, c in faces)]
    return "\n".join(lines) + "\n"


def pressure(u):
    return 0.4 * (u[4] - u[1:4] @ u[1:4] / u[0] / 2)


def wave(u):
    return np.linalg.norm(u[1:4]) / u[0] + np.sqrt(1.4 * pressure(u) / u[0])


def flux(u, s):
    return (u + [0, 0, 0, 0, pressure(u)]) * (u[1:4] @ s) / u[0] + pressure(u) * np.r_[0, s, 0]


def states(iterations, mach=1.2, angle=0):
    """Before the first iteration, and after each."""
    radians = np.radians(angle)
    far = np.array([1.4, 1.4 * mach * np.cos(radians), 1.4 * mach * np.sin(radians), 0, 2.5 + 0.7 * mach**2])

    def outflow(field, u, k, s):
        if k == 0:
            return pressure(u) * np.r_[0, s, 0]
        v = field[k - 1] if k > 0 else far
        return (flux(u, s) + flux(v, s)) / 2 + (k > 0) * 0.1 * np.linalg.norm(s) * (wave(u) + wave(v)) * (u - v)

    result = [np.tile(far, (6, 1))]
    for _ in range(iterations):
        start = field = result[-1]
        steps = np.array([[0.5 / np.sqrt(volume_of(cell)) / wave(u)] for cell, u in zip(CELLS, start)])
        for divisor in (4, 3, 2):
            out = [sum(outflow(field, u, k, s) for _, k, s in faces_of(cell)) for cell, u in zip(CELLS, field)]
            field = start - steps / divisor * out
        result.append(field)
    return np.array(result)


class Flow(ResumingTest):
    def setUp(self):
        super().setUp()
        (self.folder / "box.domn").write_text(classic_text())
        (self.folder / "box.su2").write_text(su2_text())

    def solve(self, flags):
        self.assertIs(self.report(f"cfd {flags} --verify -o out.npy")["passed"], True)
        return np.load(self.folder / "out.npy")

    def test_both_formats_follow_the_definition(self):
        expected = states(12, 0.8, -5)
        flags = "--iterations 12 --mach 0.8 --angle=-5 --history history.csv"
        assert_allclose(self.solve(f"box.su2 --wall ramp {flags}"), expected[-1], atol=3e-6)
        assert_allclose(self.solve(f"box.domn --double {flags}"), expected[-1], atol=1e-13)
        residuals = np.sqrt(np.mean(np.diff(expected[:, :, 0], axis=0) ** 2, axis=1))
        assert_allclose(np.loadtxt(self.folder / "history.csv"), residuals, rtol=1e-9)

    def test_files_as_people_save_them(self):
        for name, text, flags in (
            ("box.domn", classic_text().replace(" -1 ", "\n-2\t"), ""),
            ("box.su2", "% a ramp\n\n" + su2_text().replace("= ", " =\t") + "FFD_NBOX= 1\n1 2 3\n", "--wall ramp"),
        ):
            clean = self.solve(f"{name} {flags} --iterations 3")
            (self.folder / "saved").write_text(text, encoding="utf-8-sig", newline="\r\n")
            assert_array_equal(self.solve(f"saved {flags} --iterations 3"), clean)

    def test_classic_and_vtk_output(self):
        expected = states(5)[-1]
        self.run_client("cfd box.su2 --wall ramp --iterations 5 --classic . -o out.vtk")
        for name, columns in (("density", 0), ("momentum", slice(1, 4)), ("density_energy", 4)):
            heading, *rows = (self.folder / f"{name}.txt").read_text().splitlines()
            self.assertEqual(heading, "6 128")
            assert_allclose(np.loadtxt(rows), expected[:, columns], atol=1e-5)
        lines = (self.folder / "out.vtk").read_text().splitlines()
        pressures = np.array([pressure(u) for u in expected])
        machs = np.linalg.norm(expected[:, 1:4], axis=1) / np.sqrt(1.4 * pressures * expected[:, 0])
        for heading, values in (
            ("POINTS 8 double", POINTS),
            ("CELLS 6 30", [(4, *cell) for cell in CELLS]),
            ("momentum 3 6 float", expected[:, 1:4]),
            ("pressure 1 6 float", pressures),
            ("mach 1 6 float", machs),
        ):
            assert_allclose(np.loadtxt(lines[lines.index(heading) + 1:][:len(values)]), values, atol=1e-5)

    def test_tolerance_and_divergence(self):
        report = self.report("cfd box.domn --tolerance 1e-4 --history history.npy")
        history = np.load(self.folder / "history.npy")
        self.assertEqual((report["converged"], report["iterations"]), (True, len(history)))
        self.assertTrue(history[-1] < 1e-4 <= history[:-1].min())
        self.assertIn("did not fall", self.report("cfd box.domn --tolerance 1e-4 --iterations 2")["warnings"][0])
        (self.folder / "unstable").write_text(classic_text().replace(str(volume_of(CELLS[0])), "1e-12"))
        self.assert_refused("cfd unstable -o out.npy", "diverged in iteration 1:")
        self.assertFalse((self.folder / "out.npy").exists())

    def test_a_marker_may_hold_a_hash(self):
        (self.folder / "named.su2").write_text(su2_text().replace("ramp", "ramp_#1"))
        self.assert_refused("cfd named.su2 --wall ramp_", '"ramp_#1"')

    def test_names_the_meshes_of_other_programs(self):
        for start, name in (("$MeshFormat\n4.1 1 8\n\1\0", "Gmsh's"), ("$MeshFormat\n", "Gmsh's"), ("solid a\n", "STL"),
                            ("# vtk DataFile Version 2.0\na\n", "VTK"), (" MeshVersionFormatted 2\n", "Medit"),
                            ("*Heading\n", "Abaqus")):
            (self.folder / "other").write_text(start)
            self.assert_refused("cfd other", name)

    def test_the_step_does_not_change_the_steady_state(self):
        flags = "box.su2 --wall ramp --double --iterations 20000 --tolerance 1e-13"
        assert_allclose(self.solve(f"{flags} --cfl 1"), self.solve(flags), atol=1e-9)

    def test_kills_do_not_change_a_bit(self):
        flags = "cfd box.domn --iterations 3000 --history history.npy -o out.npy --checkpoint state"
        outputs = [self.folder / "out.npy", self.folder / "history.npy"]
        self.run_client(flags)
        expected = [path.read_bytes() for path in outputs]
        for _ in range(3):
            self.kill_after_a_save(flags)
        self.assert_refused(f"{flags} --mach 1.1", "belongs to another input")
        self.assert_refused(f"{flags} --cfl 1", "belongs to another input")
        self.assertGreaterEqual(self.report(flags)["resumed_after_step"], 3)
        self.assertEqual([path.read_bytes() for path in outputs], expected)

    def test_bad_meshes(self):
        for text, old, new, cause in (
            (classic_text(), "6\n", "4000000000\n", "line 1: the file is too short"),
            (classic_text(), "6\n", "7\n", "line 7: the file ends"),
            (classic_text(), "6\n", "5\n", "a neighbour is a whole number up to 5, not 6"),
            (classic_text(), " -1 ", " 6 ", "face 0 of cell 0 has the neighbour 5, which does not name it"),
            (su2_text(), "NDIME= 3", "NDIME= 1", "line 1: the mesh has 1 dimensions"),
            (su2_text(), "NDIME= 3", "NDIME= 2", "line 3: the element is of type 10, and with NDIME= 2 a cell is"),
            (su2_text(), "NMARK= 2", "NDIME= 2", "NDIME= 2 must come before"),
            (su2_text(), "MARKER_ELEMS= 2", "MARKER_ELEMS= 2\nSEND_TO= 1", "periodic or partitioned"),
            (su2_text(), "10 0 1 3 7", "10 0 1 3 2", "the volume of cell 0 is 0"),
            (su2_text(), "NELEM= 6", "NELEM= 7", "line 9: the section ends after 6"),
            (su2_text(), "NELEM= 6", "NELEM= 5", "line 8: "),
            (su2_text(), "10 0 1 3 7", "12 0 1 3 7", "line 3: a hexahedron needs 8 points"),
            (su2_text(), "10 0 1 3 7", "24 0 1 3 7", "line 3: the element is of type 24"),
            (su2_text(), "10 0 1 3 7", "10 0 1 3 4294967303", "line 3: there is no point 4294967303"),
            (su2_text(), "10 0 1 3 7", "10 0 1 5 7", "all have the face"),
            (su2_text(), "NMARK= 2", "NMARK= 3", "announces 3 markers"),
        ):
            (self.folder / "bad").write_text(text.replace(old, new, 1))
            self.assert_refused("cfd bad", cause)

    def test_bad_flags(self):
        for flags, cause in (
            ("box.su2 --wall wing", 'its markers are "ramp", "far"'),
            ("box.domn --wall ramp", "has its own walls"),
            ("box.domn -o out.vtk", "no coordinates"),
            ("box.domn --iterations 0", "at least 1"),
            ("box.domn --cfl 0", "above 0"),
            ("box.domn --cfl 50", "A --cfl below 50"),
            ("box.domn --mach nan", "the Mach number"),
            ("box.domn --history out.npy -o out.npy", "the same file"),
            ("--size 1000", "at most 355"),
        ):
            self.assert_refused(f"cfd {flags}", cause)


def oblique_shock(mach, degrees):
    """The angle of the weak shock on a wedge, and the ratio of the pressures across it."""
    angles = np.linspace(np.arcsin(1 / mach), np.radians(60), 10000)
    normal2 = (mach * np.sin(angles)) ** 2
    turns = np.arctan(2 / np.tan(angles) * (normal2 - 1) / (mach**2 * (1.4 + np.cos(2 * angles)) + 2))
    angle = np.interp(np.radians(degrees), turns, angles)
    return angle, 1 + 2.8 / 2.4 * ((mach * np.sin(angle)) ** 2 - 1)


@unittest.skipUnless(shutil.which("gmsh"), "Gmsh is not installed")
class Wedge(ResumingTest):
    def solve(self, form, unit=1):
        """The cells' types, centres and pressures."""
        geometry = Path(__file__).with_name("meshes") / "wedge.geo"
        flags = f"-{3 if form else 2} -setnumber form {form} -setnumber unit {unit} -o wedge.su2"
        subprocess.run(["gmsh", geometry, *flags.split()], cwd=self.folder, check=True, capture_output=True)
        report = self.report("cfd wedge.su2 --wall wall --mach 2 --tolerance 1e-6 -o out.vtk")
        self.assertEqual((report["converged"], report.get("warnings", [])), (True, []))
        lines = (self.folder / "out.vtk").read_text().splitlines()

        def section(name, count_at):
            start = next(i for i, line in enumerate(lines) if line.startswith(name + " "))
            return [np.array(line.split(), float) for line in lines[start + 1:][:int(lines[start].split()[count_at])]]

        points = np.array(section("POINTS", 1)) / unit
        centres = np.array([points[cell[1:].astype(int)].mean(axis=0) for cell in section("CELLS", 1)])
        return set(np.ravel(section("CELL_TYPES", 1))), centres, np.ravel(section("pressure", 2))

    def test_the_pressure_follows_the_oblique_shock_relations(self):
        angle, ratio = oblique_shock(2, 10)
        assert_allclose((np.degrees(angle), ratio), (39.31, 1.7066), rtol=2e-4)
        for form, unit, types in ((0, 1, {5, 9}), (0, 1000, {5, 9}), (1, 1, {12, 13}), (2, 1, {10, 12, 14})):
            with self.subTest(form=form, unit=unit):
                found, centres, pressures = self.solve(form, unit)
                self.assertLessEqual(types, found)
                x, y, _ = centres.T
                # Away from the shock, which is smeared over some cells, and from the far field's reflection.
                past_shock = x * np.sin(angle) - y * np.cos(angle)
                behind, ahead = pressures[(past_shock > 0.2) & (x < 0.85)], pressures[(past_shock < -0.3) & (x < 0.85)]
                self.assertGreater(min(len(behind), len(ahead)), 50)
                assert_allclose(behind, ratio, rtol=0.02)
                assert_allclose(ahead, 1, rtol=0.02)


if __name__ == "__main__":
    unittest.main()
