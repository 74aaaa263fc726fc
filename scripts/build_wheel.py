"""build_wheel.py PROGRAM FOLDER: writes a wheel of the SDK with `arena` and its libraries in it."""

import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Debian packages whose code is compiled into the program.
HEADER_ONLY = [
    "libboost1.81-dev",
    "libc6-dev",
    "libcli11-dev",
    "libeigen3-dev",
    "libutfcpp-dev",
    "nlohmann-json3-dev",
]


def run(*command: str | Path, cwd: Path | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def only(folder: Path, pattern: str = "*") -> Path:
    (path,) = folder.glob(pattern)
    return path


def unpack(folder: Path) -> Path:
    """Unpacks the one wheel in `folder`, and returns its tree."""
    run("wheel", "unpack", only(folder), "--dest", folder / "tree")
    return only(folder / "tree")


def add_program(tree: Path, program: Path) -> None:
    (tree / "bandit_arena/bin").mkdir()
    run("strip", program, "-o", tree / "bandit_arena/bin/arena")
    facts = only(tree, "*.dist-info") / "WHEEL"
    text = facts.read_text().replace("Root-Is-Purelib: true", "Root-Is-Purelib: false")
    facts.write_text(text.replace("-none-any", f"-none-linux_{platform.machine()}"))


def package_of(library: Path) -> str:
    """The Debian package that a library came from. auditwheel has put a hash in its name."""
    name = re.sub(r"-[0-9a-f]{8}(?=\.)", "", library.name)
    return run("dpkg-query", "--search", f"*/{name}").split(":")[0]


def add_licences(tree: Path) -> None:
    folder = only(tree, "*.dist-info") / "licenses"
    (folder / "bundled").mkdir(parents=True)
    shutil.copy(ROOT / "LICENSE", folder)
    packages = sorted({*HEADER_ONLY, *map(package_of, only(tree, "*.libs").iterdir())})
    for package in packages:
        text = Path("/usr/share/doc", package, "copyright").read_text()
        (folder / "bundled" / f"{package}.txt").write_text(text)
    # Debian's notices refer to these for the full texts.
    shutil.copytree("/usr/share/common-licenses", folder / "bundled/common-licenses")
    row = "${Package}: apt-get source ${source:Package}=${source:Version}\n"
    (folder / "bundled/SOURCES.txt").write_text(
        "This wheel carries code from these Debian packages. To get the source of each:\n\n"
        + run("dpkg-query", "--show", "--showformat", row, *packages)
    )


def main(program: Path, out: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        pure, linked, repaired = (Path(scratch, name) for name in ("pure", "linked", "repaired"))
        run("hatchling", "build", "-t", "wheel", "-d", pure, cwd=ROOT / "client/python")
        tree = unpack(pure)
        add_program(tree, program)
        linked.mkdir()
        run("wheel", "pack", tree, "--dest-dir", linked)
        # It copies the libraries in, and tags the wheel with the oldest system that has the rest.
        run("auditwheel", "repair", only(linked), "--wheel-dir", repaired)
        tree = unpack(repaired)
        add_licences(tree)
        run("wheel", "pack", tree, "--dest-dir", out)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
