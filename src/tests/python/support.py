"""What the package's tests share. They pin the quick effort, so that few kernels are compiled."""

import importlib
import mmap
import os
import subprocess
import sys
import tempfile
import textwrap
import unittest

import clfft
import numpy as np

clfft.defaults.effort = "quick"


def optional(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        return None


def noise(shape, dtype=np.float64, seed=0):
    generator = np.random.default_rng(seed)
    values = generator.standard_normal(shape)
    if np.dtype(dtype).kind == "c":
        values = values + 1j * generator.standard_normal(shape)
    return np.asarray(values * (100 if np.dtype(dtype).kind == "i" else 1)).astype(dtype)


def wide_column():
    """Four numbers whose span exceeds the device's largest buffer. The file's holes take no room."""
    step = clfft._devices.chosen_device(None).largest_buffer_bytes // 16 * 8
    with tempfile.TemporaryFile() as file:
        file.truncate(4 * step)
        column = np.ndarray(4, np.float64, mmap.mmap(file.fileno(), 0), strides=(step,))
    column[:] = noise(4)
    return column


def python(program, timeout=120, **variables):
    """Runs a program in a new process, and gives what it printed. A variable of None is removed."""
    environment = {name: value for name, value in (os.environ | variables).items() if value is not None}
    command = [sys.executable, "-c", textwrap.dedent(program)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=timeout, check=False)
    if done.returncode != 0:
        raise AssertionError(f"the program ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


class Case(unittest.TestCase):
    def assert_close(self, result, expected, slack=1):
        """Of the same shape and type, and within a few times the library's bound for that type."""
        self.assertEqual((result.shape, result.dtype), (expected.shape, expected.dtype))
        bound = slack * (2e-6 if expected.dtype.char in "fF" else 5e-15)
        self.assertLessEqual(np.linalg.norm((result - expected).ravel()), bound * np.linalg.norm(expected.ravel()))
