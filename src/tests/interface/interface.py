"""Holds a library's C interface to its record, which has a line for each symbol, type, field and constant.

A line that is no longer true is a break. The target record-interface adds new lines, and never removes one.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

OURS = re.compile("clfft|CLFFT_|clAmdFft")
STRICT_C99 = "-std=c99 -pedantic -Wall -Wextra -Wstrict-prototypes -Wundef -Werror".split()


def output(*command, source=None):
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout


def including(headers):
    return "".join(f'#include "{header}"\n' for header in headers)


def members(node, kind):
    return [member for member in node.get("inner", []) if member["kind"] == kind]


def declared(tree, macros):
    """Each line's words, and a C expression for its number if it ends in one."""
    for node in tree["inner"]:
        name, kind = node.get("name", ""), node["kind"]
        if not OURS.match(name):
            continue
        if kind in ("FunctionDecl", "TypedefDecl"):
            yield f"{kind.removesuffix('Decl').lower()} {name}: {node['type']['qualType']}", None
        for constant in members(node, "EnumConstantDecl"):
            yield f"constant {constant['name']} =", constant["name"]
        fields = members(node, "FieldDecl")
        for field in fields:
            member = field["name"]
            yield f"field {name}.{member}: {field['type']['qualType']} at", f"offsetof(struct {name}, {member})"
        # One that begins with its own size may grow.
        if fields and fields[0]["name"] != "size":
            yield f"size of {name} =", f"sizeof(struct {name})"
    for name in re.findall(r"(?m)^#define (CLFFT_\w+) \S", macros):
        yield f"constant {name} =", name


def facts_of(headers, clang, compilers, flags):
    """As a C99 program prints them, which each compiler must build without a warning."""
    source = including(headers)
    tree = json.loads(output(clang, *flags, "-fsyntax-only", "-Xclang", "-ast-dump=json", "-", source=source))
    source += "#include <stddef.h>\n#include <stdio.h>\nint main(void) {\n"
    for words, number in declared(tree, output(clang, *flags, "-E", "-dM", "-", source=source)):
        source += f'printf("{words} %lld\\n", (long long)({number}));\n' if number else f'puts("{words}");\n'
    source += "return 0;\n}\n"
    printed = set()
    with tempfile.TemporaryDirectory() as folder:
        for compiler in compilers:
            output(compiler, *flags, "-o", f"{folder}/facts", "-", source=source)
            printed |= set(output(f"{folder}/facts").splitlines())
    return printed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", required=True)
    parser.add_argument("--record", required=True, type=Path)
    parser.add_argument("--headers", required=True, nargs="+")
    parser.add_argument("--beneath", nargs="*", default=[], help="headers that have a record of their own")
    parser.add_argument("--system", nargs="*", default=[], help="the folders of others' headers")
    parser.add_argument("--gcc", required=True)
    parser.add_argument("--clang", required=True)
    parser.add_argument("--add", action="store_true")
    given = parser.parse_args()
    compilers = given.gcc, given.clang
    flags = ["-xc", *STRICT_C99, "-DCL_TARGET_OPENCL_VERSION=120", *(f"-isystem{folder}" for folder in given.system)]

    for header in given.headers:
        for compiler in compilers:
            output(compiler, *flags, "-fsyntax-only", "-", source=including([header, header]) + "extern int any;\n")
    facts = facts_of(given.headers, given.clang, compilers, flags)
    if given.beneath:
        facts -= facts_of(given.beneath, given.clang, compilers, flags)
    exported = output("nm", "--dynamic", "--defined-only", "--format=just-symbols", given.library).split()
    facts |= {f"symbol {name}" for name in exported}
    facts.add("soname " + re.search(r"SONAME\s+(\S+)", output("objdump", "-p", given.library))[1])

    recorded = set(given.record.read_text().splitlines())
    if given.add:
        recorded |= facts
        given.record.write_text("".join(f"{line}\n" for line in sorted(recorded)))
    functions = set(re.findall(r"(?m)^function (clfft\w+)", "\n".join(facts)))
    complaints = {
        "No longer true, which breaks programs that were built before": recorded - facts,
        "New; if that is meant, build the target record-interface": facts - recorded,
        "Declared, but not exported": functions - set(exported),
    }
    for complaint, lines in complaints.items():
        if lines:
            print(f"{complaint}:", *sorted(lines), sep="\n  ")
    return 1 if any(complaints.values()) else 0


if __name__ == "__main__":
    sys.exit(main())
