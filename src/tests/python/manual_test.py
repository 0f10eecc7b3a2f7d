"""The examples of the manual run as they stand."""

import re
import unittest
from pathlib import Path

import numpy as np
from support import Case


class Manual(Case):
    def test_its_examples_run(self):
        page = Path(__file__).resolve().parents[3].joinpath("docs", "python.md").read_text(encoding="utf-8")
        names = {}
        for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
            exec(example, names)
        self.assert_close(names["powers"][7], (abs(np.fft.rfft(np.hanning(512))) ** 2).astype(np.float32))


if __name__ == "__main__":
    unittest.main()
