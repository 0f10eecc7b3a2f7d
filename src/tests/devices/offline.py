#!/usr/bin/env python3
"""Plans the benchmark set, pipelines, quick plans and the operators for cards that the machine does not have, and
compiles every kernel offline. Reports registers, spills and resident groups, and fails if a kernel does not fit."""

import argparse
import concurrent.futures
import dataclasses
import functools
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable

CLANG = ["clang-19", "-w", "-O3", "-S"]
LIBCLC = Path(os.environ.get("CLFFT_LIBCLC_DIR", "/usr/lib/clc"))  # libclc 19: OpenCL C's built-in functions
KIB = 1024


class Failure(Exception):
    pass


@dataclasses.dataclass
class Kernel:
    name: str
    threads: int
    warp_size: int
    registers: int  # of 32 bits, for each work-item
    spilled: int  # bytes for each work-item
    local_bytes: int


def run(*command: object, env: dict[str, str] | None = None) -> str:
    words = [str(word) for word in command]
    result = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=env)
    if result.returncode != 0:
        raise Failure(f"{' '.join(words)}\n{result.stdout[-2000:]}")
    return result.stdout


def number(pattern: str, text: str, otherwise: int | None = None) -> int:
    if found := re.search(pattern, text):
        return int(found[1])
    if otherwise is None:
        raise Failure(f"the compiler's report lacks {pattern!r}:\n{text[:2000]}")
    return otherwise


def sections(heading: str, text: str) -> list[tuple[str, str]]:
    """The name that each heading captures, with the text up to the next one."""
    parts = re.split(heading, text)
    return list(zip(parts[1::2], parts[2::2]))


def group_sizes(kernels: list[str], stated: dict[str, int]) -> dict[str, int]:
    """A kernel that states no size is taken to have the largest in its program."""
    if not stated:
        raise Failure("no kernel states its group size")
    return {name: stated.get(name, max(stated.values())) for name in kernels}


def through_llvm(source: Path, library: str, *target: str) -> tuple[dict[str, int], Path, str]:
    """Each kernel's group size, the assembly, and the remarks of the code generator."""
    module, assembly = source.with_suffix(".ll"), source.with_suffix(".s")
    run(*CLANG, *target, "-cl-std=CL1.2", "-emit-llvm", "-Xclang", "-mlink-builtin-bitcode", "-Xclang",
        LIBCLC / library, source, "-o", module)
    text = module.read_text()
    if missing := re.findall(r"(?m)^declare .*@(?!llvm\.)(\w+)", text):
        raise Failure(f"{source.name} calls what nothing defines: {', '.join(missing)}")
    stated = {name: number(rf"(?m)^!{node} = !{{i32 (\d+)", text)
              for name, node in re.findall(r"(?m)^define .*?@(\w+)\(.*!reqd_work_group_size !(\d+)", text)}
    sizes = group_sizes(re.findall(r"(?m)^define .*?@(\w+)\(.*!kernel_arg_type ", text), stated)
    remarks = run(*CLANG, *target, "-Xclang", "-disable-llvm-passes", "-Rpass-analysis=kernel-resource-usage", module,
                  "-o", assembly)
    return sizes, assembly, remarks


def for_nvidia(chip: str, source: Path) -> list[Kernel]:
    sizes, ptx, _ = through_llvm(source, "nvptx64--nvidiacl.bc", "-target", "nvptx64--nvidiacl", f"-march={chip}",
                                 "-Dasm=__asm__", "-Xclang", "-target-feature", "-Xclang", "+ptx80")
    # Clang drops the group size, by which ptxas limits the registers.
    ptx.write_text(re.sub(r"\.entry (\w+)\([^)]*\)\n(?=\{)", lambda entry: f"{entry[0]}.reqntid {sizes[entry[1]]}\n",
                          ptx.read_text()))
    report = run("ptxas", "-v", f"-arch={chip}", ptx, "-o", source.with_suffix(".cubin"))
    return [Kernel(name, sizes[name], 32, number(r"Used (\d+) registers", text),
                   number(r"(\d+) bytes stack frame", text), number(r"(\d+) bytes smem", text, 0))
            for name, text in sections(r"Compiling entry function '(\w+)'", report)]


def for_amd(chip: str, warp_size: int, source: Path) -> list[Kernel]:
    sizes, _, report = through_llvm(source, f"{chip}-amdgcn-mesa-mesa3d.bc", "-target", "amdgcn-mesa-mesa3d",
                                    f"-mcpu={chip}", "-nogpulib")
    return [Kernel(name, sizes[name], warp_size, number(r"VGPRs: (\d+)", text),
                   number(r"ScratchSize \[bytes/lane\]: (\d+)", text), number(r"LDS Size \[bytes/block\]: (\d+)", text))
            for name, text in sections(r"Function Name: (\w+)", report) if name in sizes]


def for_intel(chip: str, source: Path) -> list[Kernel]:
    folder = source.with_suffix(".out")
    run("ocloc", "compile", "-file", source, "-device", chip, "--format", "zebin", "-options", "-w", "-out_dir", folder)
    binary = next(folder.glob("*.bin")).read_bytes().decode("latin-1")
    report = re.split(r"\n(?:kernels_misc_info|functions):|\n\.\.\.\n", binary[binary.index("\nkernels:"):])[0]
    entries = dict(sections(r"\n  - name: +(\w+)", report))
    entries.pop("Intel_Symbol_Table_Void_Program", None)  # which holds no code of ours
    sizes = group_sizes(list(entries), {name: int(size) for name, text in entries.items()
                                        for size in re.findall(r"required_work_group_size: \[ (\d+)", text)})
    kernels = []
    for name, text in entries.items():
        width = number(r"simd_size: +(\d+)", text)
        # Spills are counted for a hardware thread, and private arrays sometimes for a work-item.
        buffers = re.findall(r"usage: +\w+\s+size: +(\d+)(\s+is_simt_thread: +true)?", text)
        kernels.append(Kernel(name, sizes[name], width, number(r"grf_count: +(\d+)", text) * 8 // width,
                              sum(int(size) // (1 if per_item else width) for size, per_item in buffers),
                              number(r"slm_size: +(\d+)", text, 0)))
    return kernels


def round_up(value: int, unit: int) -> int:
    return -(-value // unit) * unit


@dataclasses.dataclass
class Card:
    """The published limits of a compute unit, kept apart from the planner's so that they can judge its plans."""
    title: str
    compile: Callable[[Path], list[Kernel]]
    group_local_bytes: int
    unit_local_bytes: int
    allocated: Callable[[int], int]  # for a group that declares so many local bytes
    groups: int
    warps: Callable[[int], int]  # resident, with so many registers for a work-item

    def resident(self, kernel: Kernel) -> int:
        if kernel.local_bytes > self.group_local_bytes:
            return 0
        warps = round_up(kernel.threads, kernel.warp_size) // kernel.warp_size
        return min(self.groups, self.warps(max(kernel.registers, 1)) // warps,
                   self.unit_local_bytes // max(self.allocated(kernel.local_bytes), 1))


CARDS = {
    "rtx3060": Card("RTX 3060 (sm_86)", functools.partial(for_nvidia, "sm_86"), 48 * KIB, 100 * KIB,
                    lambda size: round_up(size, 128) + KIB, 16, lambda used: 4 * min(12, 512 // round_up(used, 8))),
    "gcn": Card("Radeon VII (gfx906)", functools.partial(for_amd, "gfx906", 64), 64 * KIB, 64 * KIB,
                lambda size: round_up(size, 512), 16, lambda used: 4 * min(10, 256 // round_up(used, 4))),
    "rdna": Card("Radeon RX 6800 (gfx1030)", functools.partial(for_amd, "gfx1030", 32), 64 * KIB, 128 * KIB,
                 lambda size: round_up(size, KIB), 32, lambda used: 4 * min(16, 1024 // round_up(used, 16))),
    "xe": Card("Iris Xe (tgllp)", functools.partial(for_intel, "tgllp"), 64 * KIB, 128 * KIB,
               lambda size: size and max(KIB, 1 << (size - 1).bit_length()), 32, lambda used: 112),
}


def summary(title: str, card: Card, kernels: list[Kernel]) -> str:
    registers, groups = [kernel.registers for kernel in kernels], [card.resident(kernel) for kernel in kernels]
    spills = [kernel.spilled for kernel in kernels if kernel.spilled > 0]
    return (f"{card.title}, {title}: {len(kernels)} kernels; "
            f"registers {statistics.median_low(registers)} at the median and {max(registers)} at most; "
            f"{len(spills)} spill, {max(spills, default=0)} bytes at most; "
            f"{statistics.median_low(groups)} groups a compute unit at the median, and {groups.count(1)} with only one")


def check(name: str, folder: Path, arguments: argparse.Namespace) -> bool:
    card = CARDS[name]
    run(arguments.program, f"--gtest_filter=*.Bakes*/{name}", env={**os.environ, "CLFFT_TEST_KERNELS": str(folder)})
    sources = sorted(folder.glob("*.cl"))[::arguments.every]
    families: dict[str, list[Kernel]] = {}
    passed = bool(sources)
    print(f"{card.title:<58} {'group':>5} {'warp':>4} {'registers':>9} {'spilled':>7} {'local':>6} {'groups':>6}")
    with concurrent.futures.ThreadPoolExecutor(arguments.jobs) as pool:
        for source, job in zip(sources, [pool.submit(card.compile, source) for source in sources]):
            family, plan = source.stem.split(".", 1)
            try:
                kernels = job.result()
                if not kernels:
                    raise Failure("the compiler reported no kernel")
            except Failure as failure:
                print(f"FAILED {plan}: {failure}")
                passed = False
                continue
            families.setdefault(family, []).extend(kernels)
            for kernel in kernels:
                groups = card.resident(kernel)
                passed = passed and groups > 0
                print(f"  {plan:<26} {kernel.name:<29} {kernel.threads:5} {kernel.warp_size:4} {kernel.registers:9} "
                      f"{kernel.spilled:7} {kernel.local_bytes:6} {groups or 'DOES NOT FIT':>6}", flush=True)
    for family, kernels in families.items():
        print(summary(family, card, kernels))
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of clFFT-card-tests")
    parser.add_argument("--card", action="append", choices=CARDS, help="all of them by default")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="compile only every Nth program")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    passed = True
    for name in arguments.card or CARDS:
        with tempfile.TemporaryDirectory() as folder:
            try:
                passed = check(name, Path(folder), arguments) and passed
            except Failure as failure:
                print(f"FAILED {name}: {failure}")
                passed = False
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
