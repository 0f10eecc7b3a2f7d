"""Threads, forks, signals, missing drivers and the cache folder."""

import os
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import clfft
import scipy.fft
from support import Case, noise, python


class Threads(Case):
    def test_many_share_a_small_cache(self):
        def work(seed):
            x = noise((3, 20 + seed % 7), "f4", seed)
            self.assert_close(clfft.rfft2(x), scipy.fft.rfft2(x))

        with mock.patch.object(clfft.defaults, "most_plans", 2), ThreadPoolExecutor(8) as pool:
            list(pool.map(work, range(200)))

    def test_python_runs_while_a_plan_bakes(self):
        """With so long an interval, the interpreter changes threads only where the GIL is released."""
        program = """
            import sys, threading, clfft
            clfft.Plan("fft", 2, "c8", effort="quick")
            sys.setswitchinterval(1000)
            baking, baked, order = threading.Event(), clfft._cache.baked, []
            def noted(plan, place):
                baking.set()
                result = baked(plan, place)
                order.append("baked")
                return result
            clfft._cache.baked = noted
            thread = threading.Thread(target=clfft.Plan, args=("fft", 6, "c8"))
            thread.start()
            baking.wait()
            order.append("meanwhile")
            thread.join()
            print(*order)
        """
        self.assertEqual(python(program, CLFFT_CACHE_PATH="").split(), ["meanwhile", "baked"])

    def test_the_process_ends_while_a_daemon_transforms(self):
        """An object that is slow to go keeps Python shutting down until the thread asks for the GIL."""
        printed = python("""
            import sys, threading, time, numpy, clfft
            class Slow:
                def __del__(self, sleep=time.sleep):
                    sleep(0.5)
            x, started = numpy.ones((64, 1000), "c8"), threading.Event()
            def work():
                while True:
                    clfft.fft(x, effort="quick")
                    started.set()
            threading.Thread(target=work, daemon=True).start()
            started.wait()
            sys.slow = Slow()
            print("done")
        """)
        self.assertEqual(printed, "done\n")


class Processes(Case):
    def test_a_forked_child_is_told_to_spawn(self):
        printed = python("""
            import os, sys, scipy.fft, clfft
            def in_child(work):
                if (child := os.fork()) == 0:
                    work()
                    sys.exit()  # which drops the parent's plans
                assert os.waitpid(child, 0)[1] == 0
            def refused():
                for call in (lambda: clfft.fft([1, 2]), lambda: plan([1.0, 2.0]), clfft.devices):
                    try:
                        call()
                    except clfft.DeviceError as error:
                        print("spawn" in str(error))
                with scipy.fft.set_backend(clfft):
                    print(scipy.fft.rfft([1, 2])[0].real)
            in_child(lambda: print(clfft.fft([1, 1])[0].real))
            plan = clfft.Plan("fft", 2, float, effort="quick")
            in_child(refused)
            print(plan([2.0, 2.0])[0].real)
        """)
        self.assertEqual(printed.split(), ["2.0", "True", "True", "True", "3.0", "4.0"])

    def test_ctrl_c_stops_a_long_operator(self):
        """The whole count would take years."""
        printed = python("""
            import os, signal, threading, time, clfft
            def interrupt():
                while not any(thread.name == "clfft operator" for thread in threading.enumerate()):
                    time.sleep(0.01)
                os.kill(os.getpid(), signal.SIGINT)
            signal.signal(signal.SIGINT, signal.default_int_handler)
            threading.Thread(target=interrupt).start()
            try:
                clfft.ops.queens(22)
            except KeyboardInterrupt:
                print("stopped", clfft.fft([1, 2])[0].real)
        """)
        self.assertEqual(printed.split(), ["stopped", "3.0"])

    def test_without_a_driver_it_says_what_to_install(self):
        program = """
            import scipy.fft, clfft
            with scipy.fft.set_backend(clfft):
                print(clfft.devices(), scipy.fft.fft([1, 2])[0].real)
            try:
                clfft.fft([1, 2])
            except clfft.DeviceError as error:
                print(error)
        """
        with tempfile.TemporaryDirectory() as empty:
            printed = python(program, OCL_ICD_VENDORS=empty, OCL_ICD_FILENAMES=None)
        self.assertRegex(printed, r"\[\] 3.0\n.*apt install pocl-opencl-icd")

    def test_programs_go_to_the_users_cache_folder_unless_that_is_off(self):
        program = """
            import os, sys, clfft
            clfft.fft([1, 2], effort="estimate")
            print(os.environ.get("CLFFT_CACHE_PATH"), {"scipy", "torch", "cupy", "pyopencl"} & set(sys.modules))
        """
        with tempfile.TemporaryDirectory() as home:
            programs = Path(home, "clfft", "clfft-store", "program")
            python(program, XDG_CACHE_HOME=home, CLFFT_CACHE_PATH="")
            self.assertFalse(programs.exists())
            self.assertEqual(python(program, XDG_CACHE_HOME=home, CLFFT_CACHE_PATH=None), "None set()\n")
            self.assertEqual(len(os.listdir(programs)), 1)


if __name__ == "__main__":
    unittest.main()
