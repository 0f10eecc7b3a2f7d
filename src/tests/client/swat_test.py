"""clFFT-dwarfs swat, and its entry in the benchmark."""

import gzip
import json
import os
import struct
import unittest
from pathlib import Path

from harness import ClientTest

PROGRAMS = Path(os.environ["CLFFT_PROGRAMS"])
HEADER = "query subject score query_start query_end subject_start subject_end cigar".split()
DATABASE = ">far away\nPPPP\n>near\nGGWWCC\nHHWW\n"
# In BLOSUM62, W scores 11 with itself, C 9 and H 8. Two residues of the query make a gap, for 11 + 1.
NEAR = ["q", "near", "66", "1", "10", "3", "10", "4M2I4M"]


@unittest.skipUnless((PROGRAMS / "clFFT-dwarfs").exists(), "OpenBLAS and LAPACKE were not found at build time")
class Swat(ClientTest):
    program = "clFFT-dwarfs"

    def setUp(self):
        super().setUp()
        self.write("q.fa", ">q\nWWCCAAHHWW\n")
        self.write("db.fa", DATABASE)

    def write(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def hits(self, flags):
        self.assertIs(self.report(f"swat {flags} --verify -o hits.tsv")["passed"], True)
        header, *rows = (line.split("\t") for line in (self.folder / "hits.tsv").read_text().splitlines())
        self.assertEqual(header, HEADER[: 3 if "--scores-only" in flags else None])
        return rows

    def test_hits_come_best_first(self):
        self.assertEqual(self.hits("q.fa db.fa"), [NEAR, ["q", "far", "0", "0", "0", "0", "0", "*"]])
        self.assertEqual(self.hits("q.fa db.fa --top 1 --scores-only"), [NEAR[:3]])

    def test_fractional_penalties_and_whole_sequences(self):
        self.assertEqual(self.hits("q.fa db.fa --open 5 --extend 0.1")[0][2], "72.9")
        self.assertEqual(self.hits("q.fa db.fa --global")[0], ["q", "near", "54", "1", "10", "1", "10", "2D4M2I4M"])

    def test_show(self):
        lines = ("Query            1 WWCCAAHHWW 10", " " * 19 + "||||  ||||", "Subject          3 WWCC--HHWW 10")
        self.assertIn("\n".join(lines), self.run_client("swat q.fa db.fa --show").stdout)

    def test_files_as_they_are_saved(self):
        for content in (
            gzip.compress(DATABASE[:9].encode()) + gzip.compress(DATABASE[9:].encode()),
            "\ufeff; a remark\r\n\r\n> near\tby\r\n 1 ggww-cc\r\n 7 hh ww".encode(),
            DATABASE.encode("utf-16"),
        ):
            self.write("other", content)
            self.assertEqual(self.hits("q.fa other --top 1"), [NEAR])

    def test_classic_pair(self):
        self.write("old.loc", struct.pack("<3i", 2, 4, 10))
        self.write("old.data", bytes("ABCDEFGHIKLMNPQRSTVWXYZ".index(letter) for letter in "PPPPGGWWCCHHWW"))
        for name in ("old", "old.data"):
            self.assertEqual(self.hits(f"q.fa {name} --top 1"), [["q", "1", *NEAR[2:]]])
        self.write("old.data", bytes([0] * 13 + [23]))
        self.assert_refused("swat q.fa old", "old.data, byte 13")
        self.write("old.loc", struct.pack("<2i", 1, -1))
        self.assert_refused("swat q.fa old", "lengths add up to")
        self.write("old.loc", struct.pack("<2i", 2**30, 4))
        self.assert_refused("swat q.fa old", "not a count and that many lengths")

    def test_unusual_residues_keep_their_places_and_names_stay_text(self):
        self.write("odd.fa", '>=1+1\nWWUWW\n>"a\x1b\nWWXWW\n')
        rows = self.hits("odd.fa odd.fa --top 0")
        self.assertEqual([row[1] for row in rows[:2]], ["'=1+1", "'\"a\\x1b"])
        self.assertEqual({(row[2], row[7]) for row in rows}, {("43", "5M")})

    def test_own_matrix_has_a_row_for_each_letter_of_the_query(self):
        self.write("m.csv", "# in any order\r\n,A,c\r\nC,-1,1\r\nA,1,2.5\r\n")
        self.write("a.fa", ">a\nAA\n")
        self.write("c.fa", ">c\nCC\n")
        self.assertEqual(self.hits("a.fa c.fa --matrix m.csv")[0][2], "5")
        self.assert_refused("swat q.fa c.fa --matrix m.csv", 'q.fa, line 2: "W" is not in the scoring matrix')

    def test_refusals(self):
        for content, flags, cause in (
            (">a\nAC\nA?C\n", "q.fa bad", 'bad, line 3: "?" is not a residue'),
            ("Title\n>a\nAC\n", "q.fa bad", "bad, line 2: this is the first header"),
            ("", "q.fa bad", "no residues"),
            (gzip.compress(DATABASE.encode())[:-6], "q.fa bad", "unexpected end of file"),
            ("A C\nA 1 2\n", "q.fa db.fa --matrix bad", "without a row for C"),
            ("A C\nA 1\n", "q.fa db.fa --matrix bad", "bad, line 2: a row is a letter and 2 scores"),
            ("", "q.fa db.fa --open 1 --extend 2", "--open at least --extend"),
            ("", "q.fa db.fa --extend 0.0001", "three decimals"),
            ("", "q.fa db.fa -o db.fa", "is an input"),
            ("", "q.fa missing", "cannot read missing"),
        ):
            self.write("bad", content)
            self.assert_refused(f"swat {flags}", cause)

    def test_generated_proteins_with_timing(self):
        report = self.report("swat --size 3 --top 1 --verify -p 1")
        self.assertIs(report["passed"], True)
        self.assertGreater(report["timing"]["gcups"], 0)


@unittest.skipUnless((PROGRAMS / "clFFT-bench-parasail").exists(), "parasail was not found at build time")
class Bench(ClientTest):
    program = "clFFT-bench"

    def test_both_libraries_are_right(self):
        self.run_client("--operators swat:20x2 --peers parasail --rounds 1 --json out.json")
        (record,) = json.loads((self.folder / "out.json").read_text())["operators"]
        self.assertGreater(record["speed_against"]["parasail"], 0)
        self.assertGreater(record["cells"], 0)


if __name__ == "__main__":
    unittest.main()
