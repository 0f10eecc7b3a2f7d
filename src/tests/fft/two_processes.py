"""Joined passes are right while a second process runs its own on the same device.

The test program cannot start that process itself: a child of one that has loaded OpenCL may find other drivers.
"""

import subprocess
import sys

ALL_SKIPPED = 77

command = [sys.argv[1], "--gtest_filter=JoinedUnderContention.*", "--gtest_break_on_failure"]
with subprocess.Popen([*command, "--gtest_repeat=-1"], stdout=subprocess.PIPE, text=True) as load:
    try:
        for line in load.stdout:
            print(line, end="")
            if line.startswith("[  SKIPPED ]"):
                sys.exit(ALL_SKIPPED)
            if line.startswith("[       OK ]"):
                break
        else:
            sys.exit(load.wait() or 1)
        subprocess.run([*command, "--gtest_repeat=2"], check=True)
        assert load.poll() is None, f"the first process has failed: {load.stdout.read()}"
    finally:
        load.kill()
