"""Real inputs with their known answers, which are not part of the project. CLFFT_TEST_DATA names their folder."""

import os
import unittest
from pathlib import Path

DATA = Path(os.environ.get("CLFFT_TEST_DATA", "")).absolute()
needs_data = unittest.skipUnless(os.environ.get("CLFFT_TEST_DATA"), "CLFFT_TEST_DATA is not set")
