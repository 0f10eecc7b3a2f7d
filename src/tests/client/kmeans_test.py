"""clFFT-dwarfs kmeans against NumPy. Every new shape costs a compile, so the tests share a few."""

import struct
import unittest

import numpy as np
from answers import DATA, needs_data
from numpy.testing import assert_allclose, assert_array_equal
from resuming import ResumingTest

POINTS = np.random.default_rng(1).normal(size=(200, 3)).astype(np.float32)


def lloyd(centres, most=501):
    """The labels, the centres, and the sum of squares that each pass found."""
    labels, history = None, []
    while len(history) < most:
        squares = ((POINTS[:, None].astype(float) - centres)**2).sum(2)
        before, labels = labels, squares.argmin(1)
        history.append(squares.min(1).sum())
        centres = np.array([POINTS[labels == c].mean(0, dtype=float) for c in range(len(centres))])
        if np.array_equal(before, labels):
            break
    return labels, centres, history


class Kmeans(ResumingTest):
    def setUp(self):
        super().setUp()
        np.save(self.folder / "in.npy", POINTS)

    def labels(self, flags):
        self.run_client(f"kmeans {flags} -o labels.npy")
        return np.load(self.folder / "labels.npy")

    def test_follows_the_definition(self):
        labels, centres, history = lloyd(POINTS[:4])
        report = self.report("kmeans in.npy --clusters 4 --init first --verify -p 1 -o labels.txt --centres c.npy "
                             "--history h.npy")
        self.assertEqual((self.folder / "labels.txt").read_text().split(), [str(label) for label in labels])
        assert_allclose(np.load(self.folder / "c.npy"), centres, atol=1e-6)
        assert_allclose(np.load(self.folder / "h.npy"), history, rtol=1e-6)
        self.assertEqual([report[key] for key in ("iterations", "converged", "sizes", "passed", "warnings")],
                         [len(history), True, np.bincount(labels).tolist(), True, []])
        assert_allclose([report["inertia"], report["rmse"]], [history[-1], np.sqrt(history[-1] / 200)], rtol=1e-6)
        self.assertGreater(report["timing"]["reference_seconds"], 0)

    def test_stops_early(self):
        flags = "kmeans in.npy --clusters 4 --init first --verify -o labels.npy"
        self.assertIn("still changed 200 labels", self.report(f"{flags} --iterations 1")["warnings"][0])
        assert_array_equal(np.load(self.folder / "labels.npy"), lloyd(POINTS[:4], 1)[0])
        self.assertEqual(self.report(f"{flags} --threshold 199")["iterations"], 2)

    def test_starts_from_given_centres(self):
        np.save(self.folder / "start.npy", POINTS[50:54])
        assert_array_equal(self.labels("in.npy --start start.npy --double --verify"), lloyd(POINTS[50:54])[0])

    def test_the_seed_decides_the_start(self):
        first, again, other = (self.labels(f"in.npy --clusters 4 --verify --seed {seed}") for seed in (7, 7, 8))
        assert_array_equal(first, again)
        self.assertFalse(np.array_equal(first, other))

    def test_reads_the_classic_forms(self):
        np.savetxt(self.folder / "in.txt", np.c_[1:201, POINTS])
        (self.folder / "in.bin").write_bytes(struct.pack("ii", 200, 3) + POINTS.tobytes())
        np.savetxt(self.folder / "in.csv", np.c_[0:200, POINTS], "%.9g", ",", header=",x,y,z", comments="")
        for flags in ("in.txt --id-column", "in.csv --id-column", "in.bin --binary"):
            assert_array_equal(self.labels(f"{flags} --clusters 4 --init first"), lloyd(POINTS[:4])[0])
        np.savetxt(self.folder / "in.txt", np.c_[1:201, POINTS[:, 1:]])
        self.assertIn("--id-column", self.report("kmeans in.txt --clusters 4 --init first")["warnings"][-1])

    def test_ids_may_be_words_or_follow_an_index(self):
        for heading, ids in ("name", "p{}"), (",id", "{},7"), (",name", "{0},p{0}"):
            rows = [ids.format(i) + ",{:.9g},{:.9g},{:.9g}".format(*point) for i, point in enumerate(POINTS)]
            (self.folder / "in.csv").write_text("\n".join([heading + ",x,y,z", *rows]))
            self.assertEqual(self.report("kmeans in.csv --id-column --clusters 4 --init first")["features"], 3)

    def test_warns_of_empty_clusters(self):
        np.save(self.folder / "in.npy", POINTS[np.arange(200) % 3])
        report = self.report("kmeans in.npy --clusters 4 --verify")
        self.assertEqual((report["inertia"], report["warnings"]), (0, ["there are no points in 1 of the 4 clusters"]))

    def test_refusals(self):
        self.assert_refused("kmeans in.npy --clusters 201", "200 points, which is too few")
        self.assert_refused("kmeans in.npy --clusters 0", "at least 1")
        self.assert_refused("kmeans in.npy --init random", "plus or first")
        self.assert_refused("kmeans in.npy --init first --seed 3", "only with --init plus")
        self.assert_refused("kmeans in.npy --start in.npy --clusters 4", "must be 4 x 3")
        self.assert_refused("kmeans in.npy --centres a.txt -o a.txt", "same file")
        self.assert_refused("kmeans in.npy --binary", "it announces")
        for text, flags, cause in (("1 2\nnan 3\n", "", "nan in row 1"), ("0 0\n1e25 0\n", "", "use --double"),
                                   ("0 0\n1e-25 0\n", "", "use --double"), ("7\n8\n9\n", "--id-column", "no features")):
            (self.folder / "bad.txt").write_text(text)
            self.assert_refused(f"kmeans bad.txt --clusters 2 {flags}", cause)
        np.save(self.folder / "batch.npy", np.ones((2, 6, 2)))
        self.assert_refused("kmeans batch.npy", "one matrix")

    def test_kills_do_not_change_the_result(self):
        np.save(self.folder / "in.npy", np.random.default_rng(2).random((20000, 4), dtype=np.float32))
        flags = "in.npy --clusters 40"
        expected = self.labels(flags)
        for _ in range(2):
            self.kill_after_a_save(f"kmeans {flags} --checkpoint state")
        self.assert_refused(f"kmeans {flags} --seed 1 --checkpoint state", "belongs to another input")
        self.assertGreaterEqual(self.report(f"kmeans {flags} --checkpoint state -o b.npy")["resumed_after_step"], 2)
        assert_array_equal(np.load(self.folder / "b.npy"), expected)
        self.assertFalse((self.folder / "state").exists())

    @needs_data
    def test_the_known_answer(self):
        (self.folder / "digits.txt").symlink_to(DATA / "kmeans/digits.txt")
        for precision in ("--single", "--double"):
            report = self.report(f"kmeans digits.txt --id-column --clusters 10 --init first {precision} --verify "
                                 "-o labels.npy")
            assert_array_equal(np.load(self.folder / "labels.npy"), np.loadtxt(DATA / "kmeans/digits.k10.labels"))
            self.assertEqual(report["iterations"], 14)
            assert_allclose([report["inertia"], report["rmse"]], [1167859.384, 25.493017], rtol=1e-7)


if __name__ == "__main__":
    unittest.main()
