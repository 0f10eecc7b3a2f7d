"""Each operator once, against SciPy or its definition. The library's own tests go deeper."""

import unittest
import zlib

import numpy as np
import scipy.linalg
import scipy.ndimage
import scipy.sparse
import scipy.sparse.csgraph
from clfft import ArgumentError, ops
from support import Case, noise


class Operators(Case):
    """arrays_test.py runs these again on the arrays of other packages."""

    put = get = staticmethod(np.asarray)

    def check(self, result, expected, slack=1):
        self.assert_close(self.get(result), np.asarray(expected), slack)

    def test_matmul_and_transpose(self):
        a, b, c = noise((2, 5, 7), "f4"), noise((3, 7), "f4"), noise((2, 5, 3), "f4")
        self.check(ops.matmul(self.put(a), self.put(b).T, self.put(c), alpha=2, beta=-1), 2 * a @ b.T - c)
        self.check(ops.transpose(self.put(a.astype("c8"))), a.swapaxes(1, 2).astype("c8"), 0)
        self.assertRaisesRegex(ValueError, "cannot be multiplied", ops.matmul, self.put(a), self.put(b))
        self.assertRaisesRegex(TypeError, "real", ops.matmul, self.put(a * 1j), b.T)

    def test_linear_systems(self):
        a, b = noise((6, 6)), noise(6)
        factors, pivots = ops.lu_factor(self.put(a))
        self.check(factors, scipy.linalg.lu_factor(a)[0], 10)
        self.assertEqual(self.get(pivots).tolist(), scipy.linalg.lu_factor(a)[1].tolist())
        self.check(ops.solve(self.put(a), b), np.linalg.solve(a, b), 100)
        self.check(ops.inv(self.put(a)), np.linalg.inv(a), 100)
        for ours, theirs in zip(ops.slogdet(self.put(a)), np.linalg.slogdet(a), strict=True):
            self.check(ours, theirs, 100)
        a[:, 2] = 0
        self.assertRaisesRegex(np.linalg.LinAlgError, "column 2", ops.solve, self.put(a), b)
        self.assertRaisesRegex(np.linalg.LinAlgError, "singular", ops.inv, self.put(a))

    def test_stencils(self):
        image, weights = noise((9, 12)), noise((3, 5))
        expected = scipy.ndimage.correlate(image, weights, mode="wrap")
        self.check(ops.stencil(self.put(image), weights, edge="wrap"), expected)
        expected = image
        for _ in range(128):
            expected = scipy.ndimage.uniform_filter(expected, (1, 3), mode="nearest")
        self.check(ops.box_filter(self.put(image), (0, 1), steps=128), expected, 100)
        self.assertRaisesRegex(ValueError, "odd", ops.stencil, self.put(image), weights[1:])

    def test_srad(self):
        image = expected = np.exp(noise((8, 10)) / 4)
        for _ in range(3):
            region, around = expected[1:4, 2:], np.pad(expected, 1, "edge")
            speckle = region.var() / region.mean() ** 2
            steps = np.array([around[:-2, 1:-1], around[1:-1, :-2], around[2:, 1:-1], around[1:-1, 2:]]) - expected
            gradient, laplacian = (steps**2).sum(0) / expected**2, steps.sum(0) / expected
            q = (gradient / 2 - laplacian**2 / 16) / (1 + laplacian / 4) ** 2
            c = np.pad(np.clip(1 / (1 + (q - speckle) / (speckle * (1 + speckle))), 0, 1), (0, 1), "edge")
            flow = c[:-1, :-1] * (steps[0] + steps[1]) + c[1:, :-1] * steps[2] + c[:-1, 1:] * steps[3]
            expected = expected + 0.3 / 4 * flow
        self.check(ops.srad(self.put(image), 3, 0.3, region=np.s_[1:4, 2:]), expected, 100)
        self.assertRaisesRegex(ArgumentError, "lambda", ops.srad, self.put(image), 3, 2)

    def test_sparse_product_and_search(self):
        matrix, x = scipy.sparse.random(30, 30, 0.07, "csr", random_state=1), noise(30)
        self.check(ops.spmv(matrix, self.put(x)), matrix @ x)
        held = ops.SparseMatrix((self.put(matrix.data), matrix.indices, matrix.indptr), 30)
        self.check(held.multiply(self.put(x), self.put(x), alpha=2), 2 * matrix @ x + x)
        levels, parents = map(self.get, ops.bfs((self.put(matrix.indices), matrix.indptr), 3))
        distances = scipy.sparse.csgraph.shortest_path(matrix, unweighted=True, indices=3)
        self.assertEqual(levels.tolist(), np.where(np.isinf(distances), -1, distances).tolist())
        self.assertEqual(levels[parents[levels > 0]].tolist(), (levels[levels > 0] - 1).tolist())
        self.assertRaisesRegex(ValueError, "whole numbers", ops.bfs, ([-1], [0, 1]), 0)
        self.assertRaisesRegex(ArgumentError, "7", ops.bfs, ([7], [0, 1]), 0)

    def test_crc32(self):
        rows = np.arange(300, dtype=np.uint8).reshape(3, 100)
        self.assertEqual(self.get(ops.crc32(self.put(rows), 5)).tolist(), [zlib.crc32(row, 5) for row in rows])
        self.assertEqual(int(ops.crc32(b"123456789", polynomial=ops.CRC_CASTAGNOLI)), 0xE3069283)

    def test_alignments(self):
        matrix = self.put(np.where(np.eye(4), 2, -3).astype("i4"))
        scores = ops.alignment_scores(["ACGTACGT", "TT"], ["GGACGTTACGT", "", "CTTC"], matrix, 3, 1, alphabet="ACGT")
        self.assertEqual(self.get(scores).tolist(), [[13, 0, 2], [4, 0, 4]])
        found = ops.align("ACGTCAGT", "GGACGTACAGT", matrix, 3, 1, alphabet="ACGT")
        self.assertEqual(found, (13, slice(0, 8), slice(2, 11), "4M1D4M"))
        self.assertRaisesRegex(ValueError, "'N'", ops.align, "AN", "A", matrix, 3, 1, alphabet="ACGT")

    def test_episodes(self):
        types, times = self.put(np.array([0, 1, 0, 2, 1, 0, 1], "i4")), [0, 1, 2, 3, 4, 5, 9]
        counts = ops.count_episodes(types, times, [[0, 1], [2], [1, 0, 2], [7]], most_gap=2)
        self.assertEqual(self.get(counts).tolist(), [2, 1, 1, 0])

    def test_hidden_markov_models(self):
        parts = [np.array(part) for part in ([0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], [[0.5, 0.4, 0.1], [0.1, 0.3, 0.6]])]
        (start, transitions, emissions), sequences = parts, [[0, 1, 2], [2]]
        model = ops.MarkovModel(*map(self.put, parts))
        first = ((start * emissions[:, 0]) @ transitions * emissions[:, 1]) @ transitions @ emissions[:, 2]
        likelihoods = np.log([first, start @ emissions[:, 2]])
        self.check(ops.hmm_score(model, sequences), likelihoods, 10)
        scores, paths = ops.hmm_decode(model, sequences)
        self.check(scores, np.log([0.01512, 0.24]), 10)
        self.assertEqual([self.get(path).tolist() for path in paths], [[0, 0, 1], [1]])
        trained, history = ops.hmm_train(model, sequences, 3)
        self.check(history[:1], [likelihoods.sum()], 10)
        self.assertTrue((np.diff(self.get(history)) > 0).all())
        np.testing.assert_allclose(self.get(trained.emissions).sum(1), 1)

    def test_kmeans(self):
        points = noise((40, 2)) + 50 * (np.arange(40) % 2)[:, None]
        found = ops.kmeans(self.put(points), self.put(points[:2]))
        self.check(found.centres, [points[::2].mean(0), points[1::2].mean(0)], 10)
        self.assertEqual((self.get(found.labels).tolist(), found.converged, len(found.history)), ([0, 1] * 20, True, 2))
        self.assertRaisesRegex(ArgumentError, "41", ops.kmeans, self.put(points), 41)

    def test_euler(self):
        """A square in the free stream keeps its state."""
        normals = [[[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0]]]
        stream = np.array([[1.4, 0.7, 0, 0, 2.5 + 0.175]])
        flow = ops.euler(self.put(np.ones(1)), [[-2] * 4], normals, 0.5, 5)
        self.check(flow.state, stream, 10)
        self.assertEqual((flow.outcome, len(flow.residuals)), ("running", 5))
        self.assertEqual(
            ops.euler(self.put(np.ones(1)), [[-2] * 4], normals, 0.5, 5, state=-stream).outcome, "diverged"
        )

    def test_potential(self):
        """With equal dielectric constants it is Coulomb's, whose constant is about 332."""
        atoms, vertices = (
            np.array([[0, 0, 0, 1.0], [1, 0, 0, -2]]),
            np.array([[0, 3, 0, 0, 1, 0.0], [5, 0, 0, 1, 0, 0]]),
        )
        coulomb = (atoms[:, 3] / np.linalg.norm(vertices[:, None, :3] - atoms[:, :3], axis=2)).sum(1)
        result = ops.potential(self.put(atoms), vertices, inside=2, outside=2)
        np.testing.assert_allclose(self.get(result), 332 / 2 * coulomb, rtol=1e-3)
        self.assertAlmostEqual(ops.molecule_size([[1, 2, 3, 1.5]]), 1.5)

    def test_queens(self):
        self.assertEqual(ops.queens(8), (92, 12))
        self.assertRaisesRegex(ArgumentError, "27", ops.queens, 28)


if __name__ == "__main__":
    unittest.main()
