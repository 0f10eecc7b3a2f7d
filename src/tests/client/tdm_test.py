"""clFFT-dwarfs tdm."""

import unittest

import numpy as np
from answers import DATA, needs_data
from resuming import ResumingTest

EVENTS = "A,0\nA,1\nB,2\nA,4\nB,4\nB,7.0\n"
EPISODES = "A B\nB A\nA\nA A A\n"
COUNTS = [2, 1, 3, 0]


class Tdm(ResumingTest):
    def files(self, events=EVENTS, episodes=EPISODES):
        (self.folder / "events").write_text(events)
        (self.folder / "episodes").write_text(episodes)
        return "tdm events episodes --interval 2,3"

    def test_prints_or_saves_the_counts(self):
        self.assertIn("\nA B\t2\nB A\t1\nA\t3\nA A A\t0\n6 occurrences", self.run_client(self.files()).stdout)
        self.run_client(self.files() + " -o counts.csv")
        self.assertEqual(np.loadtxt(self.folder / "counts.csv").tolist(), COUNTS)

    def test_takes_the_classic_three_files(self):
        self.files()
        (self.folder / "interval").write_text("2 3\r\n")
        self.assertEqual(self.report("tdm events interval episodes")["counts"], COUNTS)

    def test_reads_a_spreadsheets_files(self):
        events = "neuron;time\n" + EVENTS.replace(",", ";").replace(".", ",").replace("A", '"cell A"')
        report = self.report(self.files(events, "cell A;B;\nB;cell A;\ncell A;;\ncell A;cell A;cell A\n"))
        self.assertEqual((report["counts"], len(report["warnings"])), (COUNTS, 1))

    def test_a_heading_may_name_the_columns(self):
        events = [line.split(",") for line in EVENTS.split()]
        for heading, form in ("time,neuron", "{1},{0}"), (",time,amplitude,unit", "7,{1},0.5,{0}"):
            rows = [heading] + [form.format(*event) for event in events]
            self.assertEqual(self.report(self.files("\n".join(rows)))["counts"], COUNTS)

    def test_warns_of_types_that_never_occur(self):
        report = self.report(self.files(episodes="A B\nA b\n"))
        self.assertEqual(report["counts"], [2, 0])
        self.assertIn('line 2: no event has the type "b"', report["warnings"][0])

    def test_a_type_may_hold_a_hash(self):
        for name, quote in ("C#", ""), ("#rust", '"'), ("Run #1", ""):
            events = EVENTS.replace("A", quote + name + quote)
            episodes = "# four\n" + EPISODES.replace(" ", ",").replace("A", name).replace("\n", ", # seen\n", 1)
            report = self.report(self.files(events, episodes))
            self.assertEqual((report["counts"], report["warnings"]), (COUNTS, []))

    def test_passes_over_the_index_of_episodes(self):
        events = EVENTS.replace("A", "0").replace("B", "1").replace(",", " ")
        self.assertEqual(self.report(self.files(events, ",0,1,2\n0,0,1,\n1,1,0,\n2,0,,\n3,0,0,0\n"))["counts"], COUNTS)

    def test_warns_of_rows_in_doubt(self):
        for row, doubt in ("Total,18", "total"), ("#rust,8", "as a comment"), (",", "empty cells"):
            self.assertIn(doubt, self.report(self.files(EVENTS + row))["warnings"][0])

    def test_checks_and_times(self):
        report = self.report("tdm --size 5000 --interval 0,inf --verify -p 1")
        self.assertEqual((report["shape"], report["passed"]), ([51], True))
        self.assertGreater(report["total"], 0)
        self.assertGreater(report["timing"]["reference_seconds"], 0)

    def test_refusals(self):
        for events, cause in ((EVENTS + "A,6\n", "line 7: the time 6 is before the 7"), ("A,1,2\n", "3 fields"),
                              (EVENTS + "A,inf\n", "must be finite"), (EVENTS + "A,soon\n", "is not a number"),
                              (EVENTS + "#NV,8\n", "error cell"), ("type,time\n", "no events"),
                              ("type,time\nA,n/a\n" + EVENTS, "numbers are missing")):
            self.assert_refused(self.files(events), cause)
        self.assert_refused(self.files(episodes="# none\n"), "no episodes")
        for episodes in "A,B\nA,#N/A,B\nB,A\n", "A,B\n#N/A,B,A\nB,A\n", "A\n#REF!\nB\n":
            self.assert_refused(self.files(episodes=episodes), "error cell")
        self.files()
        self.assert_refused("tdm events episodes", "give --interval")
        for interval, cause in (("2", "two numbers"), ("0,004,0,006", "two numbers"), ("3,2", "not end before")):
            self.assert_refused(f"tdm events episodes --interval {interval}", cause)

    @needs_data
    def test_simulated_spikes(self):
        folder = DATA / "events"
        expected = np.loadtxt(folder / "sim-64-size20.counts.tsv", delimiter="\t", skiprows=1, usecols=2)
        report = self.report(f"tdm {folder}/sim-64-size20.csv {folder}/30-episodes.txt --interval 0.004,0.006 --verify")
        self.assertEqual(report["counts"], expected.tolist())


if __name__ == "__main__":
    unittest.main()
