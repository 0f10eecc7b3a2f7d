"""The sparse product and the search, in clFFT-dwarfs and clFFT-bench."""

import json
import os
import unittest
from pathlib import Path

import numpy as np
from harness import ClientTest
from numpy.testing import assert_allclose, assert_array_equal

DWARFS = Path(os.environ["CLFFT_PROGRAMS"], "clFFT-dwarfs")
MARKET = "%%MatrixMarket matrix coordinate real "


@unittest.skipUnless(DWARFS.exists(), "OpenBLAS and LAPACKE were not found at build time")
class Commands(ClientTest):
    program = DWARFS.name

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def test_spmv_of_text_files(self):
        self.write("a.mtx", MARKET + "symmetric\n3 3 2\n1 1 2\n3 1 -1\n")
        self.write("x.csv", "1,10,100\n")
        self.write("y.txt", "1\n2\n3\n")
        report = self.report("spmv a.mtx x.csv --alpha 0.5 --add y.txt --beta 2 --verify -p 1 -o z.txt")
        self.assertEqual((self.folder / "z.txt").read_text(), "-47\n4\n5.5\n")
        self.assertIs(report["passed"], True)
        self.assert_close(report["timing"]["gflops"], 6 / report["timing"]["seconds"] / 1e9)

    def test_spmv_takes_its_precision_from_the_matrix(self):
        random = np.random.default_rng(1)
        a, x = np.triu(random.normal(size=(9, 7))), random.normal(size=7).astype(np.float32)
        np.save(self.folder / "a", a)
        np.save(self.folder / "x", x)
        self.run_client("spmv a.npy x.npy -o y.npy")
        assert_allclose(np.load(self.folder / "y.npy"), a @ x, atol=1e-14, rtol=0)

    def test_bfs_of_an_edge_list(self):
        self.write("g.txt", "# From To\r\n2\t5\r\n5\t1\r\n4\t5\r\n")
        report = self.report("bfs g.txt --source 2 --verify -p 1 -o levels.npy --parents parents.txt")
        assert_array_equal(np.load(self.folder / "levels.npy"), np.int32([-1, 2, 0, -1, -1, 1]), strict=True)
        self.assertEqual((self.folder / "parents.txt").read_text().split(), "-1 5 2 -1 -1 2".split())
        self.assertEqual([report[key] for key in ("passed", "reached", "deepest_level")], [True, 3, 2])
        self.run_client("bfs g.txt --undirected -o levels.npy")
        assert_array_equal(np.load(self.folder / "levels.npy"), [-1, 0, 2, -1, 2, 1])

    def test_bfs_starts_where_a_classic_file_says(self):
        self.write("g.txt", "2\n0 0\n0 1\n\n1\n\n1\n0 7\n")
        self.run_client("bfs g.txt -o levels.npy")
        assert_array_equal(np.load(self.folder / "levels.npy"), [1, 0])

    def test_generated_problems(self):
        self.assertEqual(self.report("spmv --size 30 --verify")["shape"], [900])
        self.assertEqual(self.report("bfs --size 30 --verify")["deepest_level"], 58)

    def test_refusals(self):
        self.write("a.mtx", MARKET + "general\n2 2 2\n1 1 1\n2 1 1e300\n")
        self.write("x.txt", "1 2\n")
        self.write("long.txt", "1 2 3\n")
        for flags, cause in [
            ("spmv a.mtx long.txt", "its length is 3, and there are 2 columns in a.mtx"),
            ("spmv a.mtx x.txt", "1e+300 in row 1, column 0"),
            ("spmv a.mtx x.txt --beta 2", "--add"),
            ("bfs a.mtx --source 2", "the vertices are 0 to 1"),
            ("bfs a.mtx -o l.npy --parents l.npy", "the same file"),
            ("bfs --size 99999", "at most 8192"),
        ]:
            self.assert_refused(flags, cause)


class Bench(ClientTest):
    program = "clFFT-bench"

    def test_every_library_is_right(self):
        names = ["spmv:f32:laplacian:5", "spmv:f64:rmat:8", "bfs:grid:9"]
        self.run_client("--rounds 1 --json out.json --operators", ",".join(names))
        operators = json.loads((self.folder / "out.json").read_text())["operators"]
        self.assertEqual([operator["shape"] for operator in operators], names)
        for operator in operators:
            self.assertEqual({result["status"] for result in operator["results"].values()}, {"ok"})
        self.assertEqual(operators[0]["results"]["clFFT"]["entries"], 7 * 5**3 - 6 * 5**2)
        self.assertEqual(operators[2]["results"]["clFFT"]["entries"], 4 * 9 * 8)

    def test_bad_names(self):
        self.assert_refused("--operators bfs:f32", "the structures are")
        self.assert_refused("--operators spmv:f32:rmat:40", "from 2 to 25")


if __name__ == "__main__":
    unittest.main()
