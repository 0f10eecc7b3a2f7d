"""Runs a client as its users do. CTest says in the environment where the programs are."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

PASS = "\n\n\t\tInternal Client Test *****PASS*****\n"


class ClientTest(unittest.TestCase):
    program = "clFFT-client"
    launcher = []

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def set_environment(self, **variables):
        patch = mock.patch.dict(os.environ, variables)
        patch.start()
        self.addCleanup(patch.stop)

    def run_client(self, flags, *more, status=0):
        command = [*self.launcher, Path(os.environ["CLFFT_PROGRAMS"], self.program), *flags.split(), *more]
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, status, f"{flags}\n{result.stdout}{result.stderr}")
        return result

    def report(self, flags, status=0):
        return json.loads(self.run_client(flags, "--json", status=status).stdout)

    def assert_refused(self, flags, cause):
        with self.subTest(flags):
            errors = self.run_client(flags, status=1).stderr
            self.assertIn("clFFT error condition reported:\n", errors)
            self.assertIn(cause, errors)

    def number(self, text, before, after=""):
        match = re.search(rf"^{re.escape(before)} ([\d.e+-]+){re.escape(after)}$", text, re.MULTILINE)
        self.assertIsNotNone(match, f"no line '{before} N{after}' in\n{text}")
        return float(match[1])

    def assert_close(self, actual, expected):
        """As close as printed figures can be."""
        self.assertAlmostEqual(actual / expected, 1, delta=1e-2)
