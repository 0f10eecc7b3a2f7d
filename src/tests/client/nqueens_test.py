"""clFFT-dwarfs nqueens."""

import unittest

from resuming import ResumingTest


class Queens(ResumingTest):
    def test_prints_the_counts(self):
        self.assertIn("\n8-queen has 92 solutions (12 unique)\n", self.run_client("nqueens 8").stdout)

    def test_checks_and_times(self):
        report = self.report("nqueens --size 8 --verify -p 1")
        self.assertEqual([report[key] for key in ("order", "total", "unique", "passed")], [8, 92, 12, True])
        self.assertGreater(report["timing"]["reference_seconds"], 0)

    def test_refusals(self):
        for order in ("0", "28", "eight", "8.5", "99999999999999999999"):
            self.assert_refused(f"nqueens {order}", "from 1 to 27")
        self.assert_refused("nqueens", "give one N")
        self.assert_refused("nqueens 8 9", "give one N")
        self.assert_refused("nqueens 8 -o counts.npy", "does not go with")

    def test_kills_do_not_change_the_counts(self):
        flags = "nqueens 15 --checkpoint state"
        for _ in range(3):
            self.kill_after_a_save(flags)
        self.assert_refused("nqueens 8 --checkpoint state", "belongs to another input")
        report = self.report(flags)
        self.assertGreaterEqual(report["resumed_after_step"], 3)
        self.assertEqual((report["total"], report["unique"]), (2279184, 285053))
        self.assertFalse((self.folder / "state").exists())


if __name__ == "__main__":
    unittest.main()
