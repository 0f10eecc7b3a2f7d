"""clFFT-client on recordings, images and tables, against SciPy. Cases share shapes, so that they share kernels."""

import gzip
import io
import unittest
import wave

import numpy as np
import scipy.io
from arrays_test import noise
from files_test import FileTest
from harness import PASS
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from scipy import fft, signal
from scipy.io import wavfile

PHOTO = noise((6, 9, 3), "u1")
PLANES = PHOTO.transpose(2, 0, 1).astype(float)
SOUND = np.int16(600 * (noise((201, 2), "f8") - 50))
CHANNELS = SOUND.T / 32768


def pcm(samples, width):
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, width, 8000, 0, "NONE", ""))
        sound.writeframes(b"".join(int(each).to_bytes(width, "little", signed=width > 1) for each in samples))
    return file.getvalue()


class Signals(FileTest):
    def setUp(self):
        super().setUp()
        Image.fromarray(PHOTO).save(self.folder / "photo.png")
        wavfile.write(self.folder / "sound.wav", 8000, SOUND)

    def save(self, name, array):
        np.save(self.folder / name, array)

    def check(self, flags, expected, bound=1.2e-6):
        self.assertIn(PASS, self.run_client(f"--output out.npy --input {flags}").stdout)
        result = self.result()
        self.assertEqual((result.shape, result.dtype.kind), (expected.shape, expected.dtype.kind), flags)
        self.assertLess(np.linalg.norm(result - expected), bound * np.linalg.norm(expected), flags)

    def picture(self, flags):
        self.run_client(f"--output out.png --input {flags}")
        with Image.open(self.folder / "out.png") as image:
            return np.asarray(image)

    def test_a_photograph_and_its_spectrum(self):
        self.check("photo.png", fft.rfft2(PLANES))
        self.save("half", self.result())
        self.check("half.npy --axes 2 --inv --real -x 9", PLANES)
        assert_array_equal(self.picture("half.npy --axes 2 --inv --real -x 9"), PHOTO)
        self.check("half.npy --axes 2 --inv --real", fft.irfft2(np.load(self.folder / "half.npy")))
        centred = fft.fftshift(fft.fft2(PLANES), (1, 2))
        self.check("photo.png --shift", centred)
        self.save("whole", self.result())
        self.check("whole.npy --axes 2 --inv --shift", PLANES + 0j)
        levels = np.log(abs(centred)).transpose(1, 2, 0)
        assert_allclose(self.picture("photo.png --shift"), 255 * (levels - levels.min()) / np.ptp(levels), atol=0.51)

    def test_cosine_and_sine_transforms(self):
        array = noise((2, 7), "f8")
        self.save("a", array)
        self.check("a.npy --dct 2", fft.dctn(array), 3e-15)
        self.check("a.npy --dct II --inv --axes 1", fft.idct(array), 3e-15)
        self.check("a.npy --dct 1 --inv --axes 1", fft.idct(array, 1), 3e-15)
        self.check("a.npy --dst 1 --inv --axes 1", fft.idst(array, 1), 3e-15)

    def test_convolution(self):
        self.write("edges.csv", b"1,-1,0\n2,0,-2\n")
        edges = np.array([[[1, -1, 0], [2, 0, -2]]])
        for flags, mode in ("", "full"), ("--mode same", "same"), ("--mode valid", "valid"):
            self.check(f"photo.png --convolve edges.csv {flags}", signal.fftconvolve(PLANES, edges, mode))
        # All that is left of a flat image is rounding, which is no failure.
        self.save("flat", np.full((3, 6, 9), 77.7, "f4"))
        self.run_client("--input flat.npy --convolve edges.csv --mode valid --output out.npy")
        assert_allclose(self.result(), 0, atol=1e-3)

    def test_a_column_filters_an_image_downwards_and_a_recording_along(self):
        self.write("column.csv", b"1\n0\n-2\n")
        column = np.array([[[1], [0], [-2]]])
        self.check("photo.png --convolve column.csv", signal.fftconvolve(PLANES, column))
        self.check("sound.wav --convolve column.csv", signal.fftconvolve(CHANNELS, column[..., 0]))

    def test_frames_that_barely_overlap_are_inverted_as_well_as_they_can_be(self):
        sound = np.float32(noise((20000,), "f8") - 50)
        self.save("sparse", signal.stft(sound, nperseg=1024, noverlap=14)[2])
        self.check("sparse.npy --frames 1024 --hop 1010 --inv -x 20000", sound, 5e-5)

    def test_a_room_for_each_channel(self):
        rooms = np.float32(noise((20, 2), "f8") / 100)
        wavfile.write(self.folder / "rooms.wav", 16000, rooms)
        self.assertIn("16000 Hz", self.run_client("--input sound.wav --convolve rooms.wav --output out.wav").stderr)
        rate, result = wavfile.read(self.folder / "out.wav")
        self.assertEqual(rate, 8000)
        assert_allclose(result.T, signal.fftconvolve(CHANNELS, rooms.T, axes=1), atol=1e-5)

    def test_frames_and_their_inverse(self):
        spectra = signal.stft(CHANNELS, nperseg=16, noverlap=12)[2]
        for streamed in "", "--devices all":
            self.check(f"sound.wav --frames 16 --hop 4 {streamed}", spectra)
        self.save("spectra", self.result())
        self.check("spectra.npy --frames 16 --hop 4 --inv", signal.istft(spectra, nperseg=16, noverlap=12)[1])
        self.run_client("--input spectra.npy --frames 16 --hop 4 --inv -x 201 --rate 8000 --output out.wav")
        assert_allclose(wavfile.read(self.folder / "out.wav")[1].T, CHANNELS, atol=1e-6)
        self.check("sound.wav --frames 16 --hop 4 --power", abs(spectra) ** 2)
        self.check("sound.wav --frames 16 --hop 4 --decibels", 20 * np.log10(abs(spectra)), 1e-5)
        two_sided = signal.stft(CHANNELS, window="hamming", nperseg=15, return_onesided=False)[2]
        self.check("sound.wav --frames 15 --window hamming --shift", fft.fftshift(two_sided, 1))

    def test_windows(self):
        for name in "blackman", "blackmanharris", "nuttall", "flattop", "boxcar", "bartlett", "kaiser:8.6":
            window = ("kaiser", 8.6) if ":" in name else name
            self.check(f"sound.wav --frames 16 --hop 4 --window {name}", signal.stft(CHANNELS, 1, window, 16, 12)[2])

    def test_pictures_of_sound(self):
        tones = np.stack([np.sin(np.pi * np.arange(201) / 8 * cycles) for cycles in (2, 5)], 1)
        wavfile.write(self.folder / "tones.wav", 8000, np.float32(tones))
        spectrogram = self.picture("tones.wav --frames 16 --hop 4")
        self.assertEqual(spectrogram.shape, (18, 52))
        assert_array_equal(np.flatnonzero(spectrogram[:, 20] > 250), [8 - 2, 17 - 5])
        graphs = self.picture("tones.wav")
        self.assertEqual(graphs.shape, (512, 1024))
        self.assertAlmostEqual(graphs[0].argmax() / 1024, 2 / 8, delta=0.02)

    def test_recordings_of_every_depth(self):
        samples = np.array([0, 0.5, -1, 0.25, -0.125, 0, 0.75])
        recordings = [pcm(samples * 2 ** (8 * width - 1) + 128 * (width == 1), width) for width in (1, 2, 3, 4)]
        for content in [*recordings, gzip.compress(recordings[1])]:
            self.assertEqual(self.pipe("--input - --output out.npy", content), "")
            assert_allclose(self.result(), fft.rfft(samples), atol=1e-6)
        self.assertIn("cut off", self.pipe("--input - --output out.npy", pcm([*samples * 32768, 1, 2], 2)[:-4]))
        assert_allclose(self.result(), fft.rfft(samples), atol=1e-6)
        self.assertIn("cannot open", self.pipe("--input -", recordings[1][:30], status=1))

    def test_the_extension_names_the_format(self):
        self.write("a.csv", b"time,volts\n0,1\n1,2\n2,0\n3,-1\n4,0.5\n5,7\n6,3\n")
        spectrum = fft.rfft([1, 2, 0, -1, 0.5, 7, 3])
        for name, read in ("s.csv", lambda path: np.loadtxt(path, complex)), ("s.mtx", scipy.io.mmread), ("s", np.load):
            self.run_client(f"--input a.csv --skip-columns 1 --output {name}")
            assert_allclose(read(self.folder / name).ravel(), spectrum, 1e-14)
        self.run_client("--input photo.png --output s.tif")
        self.check("s.tif --inv --real -x 9", PLANES)
        self.save("half", np.complex64(fft.rfft2(PLANES)))
        self.run_client("--input half.npy --axes 2 --inv --real -x 9 --output s.tif")
        with Image.open(self.folder / "s.tif") as image:
            image.seek(2)
            assert_allclose(image, PLANES[2], atol=1e-4)

    def test_refusals(self):
        self.save("c", np.ones((9, 5), "c8"))
        for flags, cause in [
            ("c.npy --dct 2", "is complex"),
            ("c.npy --real", "is complex"),
            ("c.npy --real --inv -x 12", "-x is 8 or 9"),
            ("c.npy --inv --frames 32", "17 bins"),
            ("c.npy --inv --frames 16 --hop 16", "window"),
            ("c.npy --inv --real --output a.wav", "--rate"),
            ("sound.wav --dct 5", "one of 1, 2"),
            ("sound.wav --dct 2 --frames 8", "does not go with --dct"),
            ("sound.wav --hop 8", "needs --frames"),
            ("sound.wav --frames 0", "from 1 to"),
            ("sound.wav --frames 8 --window tukey", "hann, hamming"),
            ("sound.wav --convolve c.npy", "a filter must have none or the input's"),
            ("photo.png --convolve c.npy --mode valid", "no larger than the input"),
            ("sound.wav --convolve sound.wav --devices all", "a filter for each item"),
            ("sound.wav --output a.wav", "no complex numbers"),
            ("sound.wav --output a.jpg", "cannot be saved as .jpg"),
            ("photo.png --output a.csv", "batch"),
            ("sound.wav --devices all --output a.csv", "only as .npy"),
        ]:
            self.assert_refused("--input " + flags, cause)
        self.assert_refused("--power", "needs --input")
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["c.npy", "photo.png", "sound.wav"])

    def test_released_abbreviations_still_hold(self):
        self.assertIn("Usage", self.run_client("--h").stdout)
        self.save("a", np.ones(7))
        self.assertEqual(self.report("--inp a.npy --s --ax 1 --e")["shape"], "r2c:f32:7")


if __name__ == "__main__":
    unittest.main()
