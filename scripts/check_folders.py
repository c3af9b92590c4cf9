"""Checks that each folder uses only what the table in docs/architecture.md allows it.

    check_folders.py BUILD [ROOT]

The text shows what a file includes, on every system. The objects in BUILD, which must have been made, show what it
reaches without including it: by `extern`, by a public function that a lower folder defines, or as embedded text.
"""

import json
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

TABLE = "docs/architecture.md"
C_SUFFIXES = {".c", ".h", ".cl", ".cpp", ".hpp", ".cu", ".cuh"}
CODE_SUFFIXES = C_SUFFIXES | {".py", ".f90"}


class Tree:
    def __init__(self, root):
        self.root = root
        self.folders = re.findall(r"^\| `([\w/]+/)` \|", (root / TABLE).read_text(), re.MULTILINE)
        listed = output_of("git", "-C", root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        self.files = [root / name for name in listed.split("\0") if (root / name).is_file()]

    def name_of(self, path):
        return path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else str(path)

    def folder_of(self, path):
        return next((folder for folder in self.folders if self.name_of(path).startswith(folder)), None)

    def allows(self, user, used):
        if user in (used, "tests/"):
            return True
        if user.startswith("src/"):
            return used in self.folders[: self.folders.index(user)]
        return used == "include/" or (used == "tools/common/" and user.startswith("tools/"))

    def judge(self, user, used, how):
        """Yields the fault, if any, in one file's use of another. A user without a folder is reported elsewhere."""
        folder = self.folder_of(user)
        if folder and not self.allows(folder, self.folder_of(used)):
            yield f"{self.name_of(user)}: {how} {self.name_of(used)}, which {folder} may not use"


class Compilation:
    def __init__(self, entry):
        words, folder = shlex.split(entry["command"]), Path(entry["directory"])
        self.source = (folder / entry["file"]).resolve()
        self.object = folder / words[words.index("-o") + 1]
        self.target = next(parent for parent in self.object.parents if parent.suffix == ".dir")
        self.search_path = {(folder / word[2:]).resolve() for word in words if word.startswith("-I")}


def output_of(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def faults_of_table(tree):
    for folder in tree.folders:
        if not (tree.root / folder).is_dir():
            yield f"{TABLE}: there is no folder {folder}"
    for path in tree.files:
        if path.suffix in CODE_SUFFIXES and not tree.folder_of(path):
            yield f"{tree.name_of(path)}: its folder needs a row in the table of {TABLE}"


def faults_of_includes(tree, search_path):
    """A name counts wherever any target's options could find it. Each step of a chain of includes is judged."""
    for path in tree.files:
        if path.suffix not in C_SUFFIXES:
            continue
        if path.is_symlink():
            yield from tree.judge(path, path.resolve(), "is a link to")
        code = path.read_text(errors="replace").replace("\\\n", "")
        for rest in re.findall(r"^[ \t]*#[ \t]*include(?:_next)?[ \t]*(.*)", code, re.MULTILINE):
            name = re.match(r'"(.+?)"|<(.+?)>', rest)
            if not name:
                yield f"{tree.name_of(path)}: `#include {rest}` hides its file: spell the name out"
                continue
            places = [path.parent] if name[1] and (path.parent / name[1]).is_file() else search_path
            for found in {(place / (name[1] or name[2])).resolve() for place in places}:
                if found.is_file() and found.is_relative_to(tree.root):
                    yield from tree.judge(path, found, "includes")


def symbols_of(compilations):
    """Yields each object's compilation, a global symbol, and whether the object defines it."""
    by_object = {str(each.object): each for each in compilations}
    for line in output_of("nm", "--print-file-name", "--portability", "--extern-only", *by_object).splitlines():
        name, rest = line.rsplit(": ", 1)
        symbol, kind = rest.split()[:2]
        yield by_object[name], symbol, kind not in "Uvw"


def faults_of_objects(tree, build, compilations):
    """Symbols are matched within a target: between targets, the linker offers only the public functions."""
    targets = defaultdict(list)
    for each in compilations:
        if each.object.exists():
            targets[each.target].append(each)
    if not targets:
        yield f"{build} has no objects: build first"
    for target, own in targets.items():
        definers, uses = {}, []
        for each, symbol, is_defined in symbols_of(own):
            if is_defined:
                definers[symbol] = each.source
            else:
                uses.append((each.source, symbol))
        for each in own:
            if each.source.name == "embedded.c":
                embedded = re.findall(r"^// (.*)\nconst char (\w+)", each.source.read_text(), re.MULTILINE)
                definers |= {symbol: Path(path).resolve() for path, symbol in embedded}
            elif tree.folder_of(each.source) != "tests/":
                lists = tree.root / target.parent.parent.relative_to(build) / "CMakeLists.txt"
                yield from tree.judge(lists, each.source, "compiles")
        for user, symbol in uses:
            if symbol in definers:
                yield from tree.judge(user, definers[symbol], f"uses `{symbol}` of")


def main(build, root=Path(__file__).parent.parent):
    build, tree = Path(build).resolve(), Tree(Path(root).resolve())
    compilations = [Compilation(entry) for entry in json.loads((build / "compile_commands.json").read_text())]
    search_path = {tree.root / "src"}.union(*(each.search_path for each in compilations))
    faults = {
        *faults_of_table(tree),
        *faults_of_includes(tree, search_path),
        *faults_of_objects(tree, build, compilations),
    }
    sys.exit("\n".join(sorted(faults)) or None)


if __name__ == "__main__":
    main(*sys.argv[1:])
