"""clFFT-dwarfs crc against zlib."""

import csv
import gzip
import json
import random
import struct
import subprocess
import unittest
import zlib

import numpy as np
from answers import DATA, needs_data
from resuming import PROGRAM, ResumingTest


class Crc(ResumingTest):
    def lines(self, flags, *more, status=0):
        return self.run_client(flags, *more, status=status).stdout.splitlines()[1:]

    def test_prints_digits_and_names(self):
        (self.folder / "digits").write_bytes(b"123456789")
        (self.folder / "empty").write_bytes(b"")
        self.assertEqual(self.lines("crc digits empty"), ["cbf43926  digits", "00000000  empty"])
        self.assertEqual(self.lines("crc --castagnoli digits"), ["e3069283  digits"])

    def test_takes_bytes_as_they_are(self):
        packed = gzip.compress(b"one\r\n")
        (self.folder / "a.gz").write_bytes(packed)
        self.assertEqual(self.lines("crc a.gz"), [f"{zlib.crc32(packed):08x}  a.gz"])
        piped = subprocess.run([PROGRAM, "crc", "-"], input=packed, capture_output=True, check=True)
        self.assertEqual(piped.stdout.decode().splitlines()[-1], f"{zlib.crc32(packed):08x}  -")

    def test_streams_a_file_of_several_chunks(self):
        data = random.Random(1).randbytes(2**25 + 5)
        for size in (2**25, len(data)):
            (self.folder / "large").write_bytes(data[:size])
            report = self.report("crc large --verify -p 1 -o sums.npy")
            self.assertEqual(report["checksums"],
                             [{"name": "large", "bytes": size, "crc": f"{zlib.crc32(data[:size]):08x}"}])
            self.assertTrue(report["passed"])
            self.assertGreater(report["timing"]["gigabytes_per_second"], 0)
            self.assertEqual(np.load(self.folder / "sums.npy").tolist(), [zlib.crc32(data[:size])])

    def test_generates_bytes(self):
        self.assertTrue(self.report("crc --size 100001 --castagnoli --verify")["passed"])

    def test_pages(self):
        (self.folder / "pages").write_text("2\n8\n\n1 4294967295\r\n-2 7\n")
        sums = [zlib.crc32(struct.pack("<ii", *page)) for page in ((1, -1), (-2, 7))]
        self.assertEqual(self.lines("crc --pages pages"), [f"{crc:08x}  pages:{i}" for i, crc in enumerate(sums)])
        for text, cause in (("1 6 1 2", "no whole number of words"), ("1 8\n1", "line 2: the file ends"),
                            ("1 4 1 2", "follows the last page"), ("1 4\n4294967296", "line 2: 4294967296 is no word"),
                            ("1 4 0.5", "is no word"), ("999999 4096 1", "it announces"), ("0 4", "number of pages")):
            (self.folder / "bad").write_text(text)
            self.assert_refused("crc --pages bad", cause)

    def test_goes_on_after_a_bad_file(self):
        (self.folder / "digits").write_bytes(b"123456789")
        result = self.run_client("crc missing . digits", status=1)
        self.assertIn("cbf43926  digits\n", result.stdout)
        self.assertIn("cannot read missing: No such file", result.stderr)
        self.assertIn("cannot read .: ", result.stderr)

    def test_refusals(self):
        self.assert_refused("crc", "one or more files")
        self.assert_refused("crc a --size 5", "one or more files")
        self.assert_refused("crc a --double", "has no precision")

    @needs_data
    def test_the_known_answers(self):
        rows = list(csv.DictReader((DATA / "checksums.tsv").read_text().splitlines(), delimiter="\t"))
        report = json.loads(self.run_client("crc --json", *(DATA / row["file"] for row in rows)).stdout)
        self.assertEqual([(found["bytes"], found["crc"]) for found in report["checksums"]],
                         [(int(row["bytes"]), row["crc32"]) for row in rows])


if __name__ == "__main__":
    unittest.main()
