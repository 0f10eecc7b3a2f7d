"""The ways into and out of the clients: gzip, standard input, images, signals and full disks."""

import bz2
import functools
import gzip
import io
import json
import lzma
import os
import signal
import struct
import subprocess
import tarfile
import time
import unittest
from pathlib import Path

import numpy as np
from harness import ClientTest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

PROGRAMS = Path(os.environ["CLFFT_PROGRAMS"])
MARKET = b"%%MatrixMarket matrix coordinate real general\n2 2 3\n1 1 1\n1 2 2\n2 2 4\n"
SQUARE = np.array([[1.0, 2], [0, 4]])


def npy_of(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def saved_as(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def tiled_tiff(planes):
    """Big-endian, with each plane apart, in tiles of 16 x 16. Pillow writes none of these."""
    count, rows, columns = planes.shape
    padded = np.pad(planes, [(0, 0), (0, -rows % 16), (0, -columns % 16)]).astype(">i2")
    tiles = padded.reshape(count, -1, 16, padded.shape[2] // 16, 16).swapaxes(2, 3).reshape(-1, 256)
    lists = 8 + tiles.nbytes
    fields = {256: columns, 257: rows, 258: 16, 262: 1, 277: count, 284: 2, 322: 16, 323: 16, 339: 2}
    entries = [(tag, 4, 1, value) for tag, value in fields.items()]
    entries += [(324, 4, len(tiles), lists), (325, 4, len(tiles), lists + 4 * len(tiles))]
    places = np.array([8 + 512 * np.arange(len(tiles)), [512] * len(tiles)], ">u4")
    directory = struct.pack(">H", len(entries)) + b"".join(struct.pack(">HHII", *each) for each in sorted(entries))
    header = b"MM\0*" + struct.pack(">I", lists + places.nbytes)
    return header + tiles.tobytes() + places.tobytes() + directory + bytes(4)


class FileTest(ClientTest):
    def write(self, name, content):
        (self.folder / name).write_bytes(content)

    def start(self, flags, **streams):
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        return subprocess.Popen([PROGRAMS / self.program, *flags.split()], cwd=self.folder, **streams)

    def pipe(self, flags, content=b"", status=0, **streams):
        with self.start(flags, **streams) as process:
            errors = process.communicate(content, timeout=300)[1].decode()
        self.assertEqual(process.returncode, status, errors)
        return errors

    def result(self):
        return np.load(self.folder / "out.npy")


class Client(FileTest):
    def test_an_array_may_be_packed_and_piped(self):
        self.pipe("--input - --output out.npy", gzip.compress(npy_of(SQUARE)))
        assert_allclose(self.result(), np.fft.rfftn(SQUARE))

    def test_a_known_extension_holds_its_format(self):
        self.write("a.npy", npy_of(SQUARE))
        self.assert_refused("--input a.npy --output out.xlsx", "cannot be saved as .xlsx")
        self.run_client("--input a.npy --output out.spectrum")
        self.assertEqual(np.load(self.folder / "out.spectrum").shape, (2, 2))

    def test_values_that_vanish_in_single_precision_are_told_of(self):
        self.write("a.npy", npy_of(np.array([1, 1e-50])))
        self.assertIn("--double", self.run_client("--input a.npy --single").stderr)

    def test_a_signal_leaves_no_draft(self):
        for number in signal.SIGINT, signal.SIGTERM:
            flags = "--input - --axes 1 --devices all --output out.npy"
            heed = functools.partial(signal.signal, number, signal.SIG_DFL)
            with self.subTest(number), self.start(flags, preexec_fn=heed) as run:
                run.stdin.write(npy_of(np.zeros((4096, 8)))[:100000])
                run.stdin.flush()
                while not list(self.folder.glob(".clfft*")):
                    self.assertIsNone(run.poll())
                    time.sleep(0.05)
                run.send_signal(number)
                self.assertEqual(run.wait(60), -number)
                self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_failed_write_to_standard_output_exits_1(self):
        reader, closed_pipe = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, closed_pipe)
        with open("/dev/full", "wb") as full:
            for flags, output in ("--help", full), ("-x 8", full), ("-x 8 --json", closed_pipe):
                self.assertIn("standard output", self.pipe(flags, status=1, stdout=output))


@unittest.skipUnless((PROGRAMS / "clFFT-bench").exists(), "clFFT-bench was not built")
class Bench(FileTest):
    program = "clFFT-bench"

    def test_version_alone_prints_and_exits(self):
        self.assertEqual(len(self.run_client("--version").stdout.splitlines()), 2)

    def test_the_record_is_json(self):
        self.assert_refused("--json record.csv", "use .json")


@unittest.skipUnless((PROGRAMS / "clFFT-dwarfs").exists(), "OpenBLAS and LAPACKE were not found at build time")
class Dwarfs(FileTest):
    program = "clFFT-dwarfs"

    def assert_read(self, content, expected):
        self.write("a", content)
        self.run_client("transpose a -o out.npy")
        assert_array_equal(self.result().swapaxes(-1, -2), expected, strict=True)

    def test_matrices_may_be_packed_and_piped(self):
        for content in b"1 2\n0 4\n", "1;2\n0;4".encode("utf-32"), MARKET, npy_of(SQUARE):
            self.assert_read(gzip.compress(content[:5]) + gzip.compress(content[5:]), SQUARE)
            self.write("x", b"1 10\n")
            self.pipe("spmv - x -o out.npy", content)
            assert_array_equal(self.result(), [21, 40])
        self.assertIn("standard input, line 2", self.pipe("bfs -", gzip.compress(b"0 1\n2\n"), status=1))
        self.assertIn("only one file", self.pipe("gemm - -", b"1\n", status=1))

    def test_damage_and_other_formats_are_named(self):
        packed, archive, image = gzip.compress(npy_of(SQUARE)), io.BytesIO(), Image.new("L", (40, 40))
        with tarfile.open(fileobj=archive, mode="w:gz") as tar:
            tar.addfile(tarfile.TarInfo("a.mtx"))
        for content, cause in [
            (packed[:-3], "gzip data is damaged"),
            (packed[:-8] + bytes(8), "gzip data is damaged"),
            (bz2.compress(MARKET), "bzip2"),
            (lzma.compress(MARKET), "xz"),
            (archive.getvalue(), "tar archive"),
            (saved_as(image, "JPEG"), "JPEG"),
            (saved_as(image, "BMP"), "BMP"),
            (saved_as(image, "PNG")[:-20], "PNG image is damaged"),
            (saved_as(image, "TIFF")[:-20], "TIFF image cannot be read"),
            (saved_as(image.convert("CMYK"), "TIFF"), "neither grey nor RGB"),
            (b"\x89HDF\r\n\x1a\n", "HDF5"),
            (b"[[1, 2]]", "JSON"),
            (b"\xff\xfe1\0\0\xd82\0", "UTF-16 is damaged at byte 4"),
        ]:
            self.write("a", content)
            self.assert_refused("transpose a", cause)

    def test_images_keep_their_pixels(self):
        colours = np.random.default_rng(1).integers(0, 256, (19, 21, 4), np.uint8)
        grey, planes = colours[..., 0].copy(), colours.transpose(2, 0, 1)[:3]
        deep, indexed = grey * np.uint16(251), Image.fromarray(colours[..., :3]).quantize(16)
        for kind in "PNG", "TIFF":
            for image, expected in [
                (Image.fromarray(grey), grey),
                (Image.fromarray(deep), deep),
                (Image.fromarray(grey > 99), np.uint8(grey > 99)),
                (Image.fromarray(colours), planes),
                (Image.fromarray(grey).convert("P"), grey),
                (indexed, np.asarray(indexed.convert("RGB")).transpose(2, 0, 1)),
            ]:
                with self.subTest(kind=kind, mode=image.mode):
                    self.assert_read(saved_as(image, kind), expected)
        self.assert_read(saved_as(Image.fromarray(colours[..., :3]), "PPM"), planes)
        pages = np.float32(planes) / 7
        first, *others = map(Image.fromarray, pages)
        self.assert_read(saved_as(first, "TIFF", compression="tiff_lzw", save_all=True, append_images=others), pages)
        self.assert_read(tiled_tiff(np.int16(planes) - 99), np.int16(planes) - 99)

    def test_flags_settle_a_table_for_all_files_or_one(self):
        self.write("a.csv", b"name,1,2\nx,1,2\ny,0,4\n")
        self.write("b.csv", b"Wert\n1,5\n2,5\n")
        self.run_client("gemm a.csv b.csv --skip-rows 1 --skip-columns a.csv=1 --separator b.csv=none -o out.npy")
        assert_array_equal(self.result(), [[6.5], [10]])
        self.assert_refused("transpose a.csv --skip-rows c.csv=1", "not among the inputs")
        self.assert_refused("transpose a.csv --separator colon", "one of comma, semicolon")

    def test_released_abbreviations_still_hold(self):
        self.write("a", b"1 2\n0 4\n")
        self.run_client("bfs a --so 1 --u --pa p.npy --o out.npy --pl 0 --de 0 --veri --e --j --pro 1")
        self.run_client("lud --f a --so a --pi p.npy --n --do")

    def test_values_that_vanish_in_single_precision_are_told_of(self):
        self.write("a", b"2e-50 1e-50\n1 3\n")
        self.write("x", b"1 1\n")
        for flags, status in ("lud a", 1), ("spmv a x", 0), ("transpose a --single", 0):
            self.assertIn("makes zero of 2 of its values", self.run_client(flags, status=status).stderr)
        self.assertNotIn("makes zero", self.run_client("spmv a x --double").stderr)

    def test_results_by_id(self):
        self.write("a", b"12 18446744073709551615\n18446744073709551615 5\n7 12\n")
        self.assert_refused("bfs a -o out.npy", "--by-id")
        self.assert_refused("bfs a --parents out.npy", "--by-id")
        self.assertEqual(self.report("bfs a --source 12 --verify --by-id out.csv")["reached"], 3)
        top = 2**64 - 1
        self.assertEqual((self.folder / "out.csv").read_text(), f"5,2,{top}\n12,0,12\n{top},1,12\n")
        self.pipe("bfs - --source -3 --by-id out.npy", b"-3 -8\n")
        assert_array_equal(self.result(), [[-8, 1, -3], [-3, 0, -3]])

    def test_names_cannot_steer_a_terminal(self):
        name = "é\x1b[2J\u009b\u202e"
        self.write(name, b"x\n1\n")
        for status, arguments in (0, [name, "-o", name + ".npy"]), (1, [name + "?"]):
            result = self.run_client("transpose", *arguments, status=status)
            self.assertIn("é\\x1b[2J\\x9b\\u202e", result.stderr)
            self.assertTrue((result.stdout + result.stderr).replace("\n", "").isprintable())
        output = self.run_client("transpose --json", name).stdout
        self.assertTrue(output.isascii() and name in json.loads(output)["warnings"][0])


if __name__ == "__main__":
    unittest.main()
