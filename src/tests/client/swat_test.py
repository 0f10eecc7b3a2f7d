"""clFFT-dwarfs swat, and its entry in the benchmark."""

import gzip
import json
import os
import random
import shutil
import struct
import subprocess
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
        self.assertEqual(header, HEADER[: 3 if "--scores-only" in flags else None] + ["strand"] * ("--dna" in flags))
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
            ">near\nGGWWCC\n! checked\nHHWW\n",
            "C; PIR\n>P1;near\nsmall test protein\nGGWWCC\nHHWW*\nC;Species: none\nA;Title: a *\n>F1;far\n\nPPPP*\n",
            "@far\nPPPP\n+\n@III\n@none\n\n+\n\n@near by\r\nGGWWCC\r\nHHWW\r\n+near\r\n+IIIII\r\n#III\r\n\r\n",
        ):
            self.write("other", content)
            self.assertEqual(self.hits("q.fa other --top 1"), [NEAR])

    def test_classic_pair(self):
        self.write("old.loc", struct.pack("<3i", 2, 4, 10))
        self.write("old.data", bytes("ABCDEFGHIKLMNPQRSTVWXYZ".index(letter) for letter in "PPPPGGWWCCHHWW"))
        for name in ("old", "old.data"):
            self.assertEqual(self.hits(f"q.fa {name} --top 1"), [["q", "1", *NEAR[2:]]])
        for part in ("loc", "data"):
            self.write(f"packed.{part}.gz", gzip.compress((self.folder / f"old.{part}").read_bytes()))
        self.assertEqual(self.hits("q.fa packed.loc.gz --top 1"), [["q", "1", *NEAR[2:]]])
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

    def test_a_record_that_is_half_pir_is_fasta_with_a_warning(self):
        self.write("other", ">P1;near\nGGWWCC\nHHWW\n")
        self.assertEqual(self.hits("q.fa other"), [["q", "P1;near", *NEAR[2:]]])
        self.assertIn("PIR", self.report("swat q.fa other")["warnings"][0])

    def test_small_letters_start_pir_only_above_a_title(self):
        self.write("other", ">p1;near\nGGWWCC\nHHWW*\n")
        self.assertEqual(self.hits("q.fa other"), [["q", "p1;near", *NEAR[2:]]])
        self.write("other", ">p1;near\nwild type\nGGWWCCHHWW*\n")
        self.assertEqual(self.hits("q.fa other"), [["q", "near", *NEAR[2:]]])

    def test_matrices_by_name(self):
        # W, C and H with themselves, and the matrix's own penalties for the gap.
        for name, score in (("blosum62", 66), ("BLOSUM45", 4 * 15 + 2 * 12 + 2 * 10 - 18), ("PAM30", 79)):
            self.assertEqual(self.hits(f"q.fa db.fa --matrix {name}")[0][2], str(score))
        self.write("PAM30", "W X\nW 1 0\nX 0 0\n")
        self.assertEqual(self.hits("q.fa q.fa --matrix PAM30")[0][2], "4")

    def write_dna(self):
        self.write("read.fq", "@read\nCCAAGGCUUAGCCGAUAGCANGG\n+\n" + "I" * 23 + "\n")
        # The read without its first two bases; and the reverse complement of its first 20, with one changed.
        self.write("genes.fa", ">same\nTTAAGGCTTAGCCGATAGCATGG\n>turned\nAAATGCTATCGGATAAGCCTTGG\n")

    def test_dna_on_both_strands(self):
        self.write_dna()
        same, turned = "read same 38 3 23 3 23 21M plus".split(), "read turned 35 1 20 4 23 20M minus".split()
        self.assertEqual(self.hits("read.fq genes.fa --dna"), [same, turned])
        self.assertEqual(self.hits("read.fq genes.fa --dna --strand minus")[0], turned)
        self.assertEqual(self.hits("read.fq genes.fa --dna --strand plus")[1][-1], "plus")
        self.assertEqual(self.hits("read.fq genes.fa --dna --reward 1 --penalty=-2")[0][2], "19")
        self.assertEqual(self.hits("read.fq genes.fa --dna --matrix EDNAFULL")[0][2], "98")
        shown = self.run_client("swat read.fq genes.fa --dna --show").stdout
        self.assertIn("Query           20 TGCTATCGGCTAAGCCTTGG 1\n", shown)

    def test_dna_as_protein_is_warned_of(self):
        self.write_dna()
        self.assertIn("--dna", self.report("swat q.fa genes.fa")["warnings"][0])
        for flags in ("q.fa db.fa", "read.fq genes.fa --dna"):
            self.assertEqual(self.report(f"swat {flags}")["warnings"], [])

    def test_blast_table_stands_alone(self):
        result = self.run_client("swat q.fa db.fa --format blast6 --verify --explain -p 1")
        self.assertEqual(result.stdout, "q\tnear\t80.000\t10\t0\t1\t1\t10\t3\t10\t3.64e-07\t28.5\n")
        self.assertIn("PASS", result.stderr)
        result = self.run_client("swat --f q.fa --f db.fa --format blast6 --open 5")
        self.assertEqual(result.stdout.split()[-2:], ["nan", "72"])
        self.assertIn("raw score", result.stderr)
        self.write_dna()
        self.run_client("swat read.fq genes.fa --dna --format blast6 -o hits.csv")
        self.assertIn("\nread,turned,95.000,20,1,0,1,20,23,4,", (self.folder / "hits.csv").read_text())

    @unittest.skipUnless(shutil.which("blastp"), "BLAST is not installed")
    def test_blast_gives_the_same_table(self):
        dice = random.Random(1)
        names = "BLOSUM45 BLOSUM50 BLOSUM80 BLOSUM90 PAM30 PAM70 PAM250".split()
        cases = [(f"--matrix {name}", f"blastp -comp_based_stats 0 -matrix {name}") for name in names]
        cases += [("--open 12", "blastp -comp_based_stats 0"), ("--dna", "blastn -task blastn -dust no")]
        for ours, theirs in cases:
            letters = "ACGT" if ours == "--dna" else "ARNDCQEGHILKMFPSTWYV"
            query = "".join(dice.choices(letters, k=120))
            subject = query[10:30] + query[30:36][::-1] + query[36:60] + query[63:110]
            if ours == "--dna":
                subject = subject[::-1].translate(str.maketrans("ACGT", "TGCA"))
            self.write("a.fa", f">a\n{query}\n")
            self.write("b.fa", f">b\n{subject}\n")
            command = f"{theirs} -query a.fa -subject b.fa -outfmt 6".split()
            expected = subprocess.check_output(command, cwd=self.folder, text=True).split()
            found = self.run_client(f"swat a.fa b.fa {ours} --format blast6").stdout.split()
            with self.subTest(ours):
                self.assertEqual(found[:10], expected[:10])
                self.assertAlmostEqual(float(found[11]), float(expected[11]), delta=1)  # BLAST cuts the decimals

    def test_refusals(self):
        self.write("a.fa", ">a\nA\n")
        for content, flags, cause in (
            (">a\nAC\nA?C\n", "q.fa bad", 'bad, line 3: "?" is not a residue'),
            ("Title\n>a\nAC\n", "q.fa bad", "bad, line 2: this is the first header"),
            ("", "q.fa bad", "no residues"),
            (gzip.compress(DATABASE.encode())[:-6], "q.fa bad", "unexpected end of file"),
            ("A C\nA 1 2\n", "q.fa db.fa --matrix bad", "without a row for C"),
            ("A C\nA 1\n", "q.fa db.fa --matrix bad", "bad, line 2: a row is a letter and 2 scores"),
            ("", "q.fa db.fa --open 1 --extend 2", "--open at least --extend"),
            ("", "q.fa db.fa --extend 0.0001", "three decimals"),
            (DATABASE, "q.fa bad -o bad", "is an input"),
            ("@a\nACGT\n+\nIII\n", "q.fa bad", "has 4 residues, and not as many qualities"),
            ("@a\nACGT\n@b\n", "q.fa bad", "line 3: a FASTQ record lacks"),
            ("@a\nT0123\n+\nIIIII\n", "q.fa bad", "colour space"),
            (">p1;a\nwild type\nAC/AC*\n", "q.fa bad", "line 3: a / parts the chains"),
            (">P1;a\ntitle\nAC*\nAC\n", "q.fa bad", "line 4: this follows the *"),
            ("CLUSTAL W\n\none ACGT\n", "q.fa bad", "Clustal"),
            (" 1 4\none ACGT\n", "q.fa bad", "PHYLIP"),
            ("LOCUS one\n", "q.fa bad", "GenBank"),
            ("", "q.fa db.fa --dna", 'db.fa, line 2: "P" is not a nucleotide'),
            ("A G\nA 1 0\nG 0 1\n", "a.fa a.fa --dna --matrix bad", "has A but not its complement T"),
            ("", "q.fa db.fa --dna --matrix pam30", "scores proteins"),
            ("", "q.fa db.fa --matrix pam31", "BLOSUM45"),
            ("", "q.fa db.fa --reward 1", "go with --dna"),
            ("", "q.fa db.fa --format sam", "tsv or blast6"),
            ("", "q.fa db.fa --format blast6 --show", "does not go with"),
            ("", "q.fa db.fa -o hits.npy", "cannot be saved as .npy"),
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
