"""clFFT-dwarfs gem."""

import unittest

import numpy as np
from answers import DATA, needs_data
from numpy.testing import assert_allclose
from resuming import ResumingTest

ATOMS = "ATOM 1 N ALA 1 -100.5 -200.25 7 0.5 1.5\nATOM 2 O ALA 1 -101.5 -201.25 7 -1.25 2\n"
VERTICES = "-100.5 -200.25 10 0 0 1\n-105.5 -201.25 7 -1 0 0\n"
# In pure water, a charge q at the distance d from the surface gives 332 q (1 + a) / ((80 + a) d).
EXPECTED = 332 * 1.571412 / 80.571412 * np.array([0.5 / 3 - 1.25 / 11**0.5, 0.5 / 26**0.5 - 1.25 / 4])


class Gem(ResumingTest):
    def files(self, atoms=ATOMS, vertices=VERTICES):
        (self.folder / "m.pqr").write_text(atoms)
        (self.folder / "m.vert").write_text(vertices)
        return "gem m.pqr m.vert -o out.npy"

    def potential(self, flags):
        self.run_client(flags)
        return np.load(self.folder / "out.npy")

    def test_sums_in_both_precisions(self):
        assert_allclose(self.potential(self.files()), EXPECTED, rtol=1e-6)
        assert_allclose(self.potential(self.files() + " --double"), EXPECTED, rtol=1e-14)

    def test_reads_files_as_programs_write_them(self):
        atoms = ("REMARK   1 ATOMS\r\nMODEL 1\r\n"
                 "ATOM      1  N   ALA A   1    -100.500-200.250   7.000  0.5000 1.5000\r\n"
                 "TER\r\nHETATM10002  O   HOH B1000A   -101.500-201.250   7.000 -1.2500 2.0000   O\r\nEND\r\n")
        msms = "# MSMS\n#vertex #sphere density probe_r\n 2 2 3.00 1.50\n" + VERTICES.replace("\n", " 0 1 2\n")
        table = "x;y;z;nx;ny;nz\n" + VERTICES.replace(" ", ";").replace(".", ",")
        indexed = ",x,y,z,nx,ny,nz\n0,-100.5,-200.25,10,0,0,1\n1,-105.5,-201.25,7,-1,0,0\n"
        reordered = "id nx ny nz x y z\n7 0 0 1 -100.5 -200.25 10\n8 -1 0 0 -105.5 -201.25 7\n"
        for vertices in (msms, table, indexed, reordered):
            assert_allclose(self.potential(self.files(atoms, vertices)), EXPECTED, rtol=1e-6)

    def test_checks_and_times(self):
        report = self.report("gem --size 50 --salinity 0.15 --projection 3 --inside 2 --verify -p 1")
        self.assertEqual((report["shape"], report["passed"]), ([500], True))
        self.assertGreater(report["timing"]["gigapairs_per_second"], 0)

    def test_warns_of_a_pdb_file_and_of_long_normals(self):
        flags = self.files(ATOMS.replace("0.5 1.5", "1.00 20").replace("-1.25 2", "1.00 9"), "0 0 0 0 0 2\n")
        pdb, normals = self.report(flags)["warnings"]
        self.assertIn("PDB", pdb)
        self.assertIn("1 normals", normals)

    def test_warns_of_empty_occupancies_and_of_frames(self):
        for atoms, doubt in ((ATOMS.replace("0.5 1.5", "0.00 0.00").replace("-1.25 2", "0.00 0.00"), "PDB"),
                             (2 * (ATOMS + "END\n"), "line 3: the atoms after this END")):
            self.assertIn(doubt, self.report(self.files(atoms))["warnings"][0])
        self.assertEqual(self.report(self.files(ATOMS + "END\n"))["warnings"], [])

    def test_refusals(self):
        for atoms, cause in ((VERTICES, "not a PQR file"), (ATOMS.replace(" 1.5\n", "\n"), "line 1: an atom ends in"),
                             (ATOMS.replace("-1.25", "nan"), "line 2"), (ATOMS + "MODEL 2\n", "second model"),
                             (ATOMS.replace(" 2\n", " -2\n"), "must not be negative"),
                             ("ATOM 1 N MET A 1 0.0 0.5 0.7 0.00 0.00 0.123 N\n", "PDBQT"),
                             (ATOMS + '"ATOM 3 C ALA 1 0 0 0 1 1"', "line 3")):
            self.assert_refused(self.files(atoms=atoms), cause)
        for vertices, cause in (("3 2 3.0 1.5\n" + VERTICES, "announces 3 vertices, and 2 follow"),
                                ("1 2 3\n", "this line has 3 fields"), ("# none\n", "no vertices"),
                                ("-100.5 -200.25 7 0 0 1\n", "vertex 0 (counted from 0) is not finite")):
            self.assert_refused(self.files(vertices=vertices), cause)
        for flag in ("--salinity=-1", "--projection=nan", "--outside=0", "--inside=0", "--molecule-size=0"):
            self.assert_refused(f"{self.files()} {flag}", flag.split("=")[0] + " is")
        self.assertFalse((self.folder / "out.npy").exists())

    @needs_data
    def test_a_myoglobin_helix(self):
        stem = DATA / "molecules/mb_helix"
        for expected, (salinity, height) in zip(np.load(f"{stem}.potential.npy").T, ((0, 0), (0.15, 1), (0.15, 3))):
            flags = f"gem {stem}.pqr {stem}.vert --salinity {salinity} --projection {height} -o out.npy --verify"
            assert_allclose(self.potential(flags), expected, atol=2e-5, rtol=0)
            self.assertAlmostEqual(self.report(flags + " --double")["molecule_size"], 12.276703, 6)
            assert_allclose(np.load(self.folder / "out.npy"), expected, atol=1e-11, rtol=0)


if __name__ == "__main__":
    unittest.main()
