"""Pin a version of everything that pyproject.toml needs, on every platform.

    uv run --no-project scripts/pin.py [--upgrade | --upgrade-package NAME]

Without an option, a pin changes only if it has to. The pins are written only if everything that a
learner installs has a wheel on every common platform, so that nobody needs a compiler.
"""

import json
import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PINS = ROOT / "pins" / "pyproject.toml"
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
PLATFORMS = {
    "x86_64-manylinux_2_28": PYTHONS,
    "aarch64-manylinux_2_28": PYTHONS,
    "x86_64-apple-darwin": PYTHONS,
    "aarch64-apple-darwin": PYTHONS,
    "x86_64-pc-windows-msvc": PYTHONS,
    "aarch64-pc-windows-msvc": PYTHONS[1:],  # PyYAML has no wheel there for 3.11
}
HELD_BACK = [
    "argon2-cffi-bindings<=25.1.0",  # later ones have no wheel for Intel Macs
    "nbconvert<7.18",  # which needs turbohtml, and that has none for Windows on ARM
]
TEMPLATE = """\
# Written by scripts/pin.py. uv resolves a workspace as a whole, so these versions bind `uv run`,
# though nothing installs this member. Unlike uv.lock, it serves any registry or mirror.
[project]
name = "prml-em-pins"
version = "0"
requires-python = "{python}"
dependencies = [
{pins}]

[tool.uv]
package = false
"""


def pinned() -> list[str]:
    return tomllib.loads(PINS.read_text("utf-8"))["project"]["dependencies"]


def resolve(constraints: list[str], *options: str) -> subprocess.CompletedProcess[str]:
    """Have uv choose versions for pyproject.toml within `constraints`."""
    command = [os.environ.get("UV", "uv"), "pip", "compile", "pyproject.toml", "--constraints=-"]
    command += ["--no-header", "--no-annotate", "--quiet", *options]
    given = "\n".join(constraints)
    return subprocess.run(command, cwd=ROOT, input=given, capture_output=True, encoding="utf-8")


def without_wheels(pins: list[str]) -> list[str]:
    """For each platform on which `pins` would need a compiler, uv's account of why."""
    faults = []
    for platform, pythons in PLATFORMS.items():
        for python in pythons:
            target = [f"--python-platform={platform}", f"--python-version={python}"]
            result = resolve(pins, "--only-binary=:all:", *target)
            if result.returncode:
                faults.append(f"Python {python} on {platform}:\n{result.stderr}")
                break
    return faults


def pin(options: list[str]) -> None:
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    python = settings["project"]["requires-python"]
    groups = [f"--group={name}" for name in settings["dependency-groups"]]
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "pins.txt")
        output.write_text("\n".join(pinned()))  # uv prefers the versions that it finds here
        target = ["--universal", f"--python-version={python.removeprefix('>=')}"]
        result = resolve(HELD_BACK, *groups, *target, f"--output-file={output}", *options)
        if result.returncode:
            sys.exit(result.stderr)
        pins = output.read_text().splitlines()
    if faults := without_wheels(pins):
        advice = "No pin was changed. Add the package to HELD_BACK in scripts/pin.py."
        sys.exit("\n".join([*faults, advice]))
    lines = "".join(f"    {json.dumps(line)},\n" for line in pins)
    PINS.write_text(TEMPLATE.format(python=python, pins=lines), "utf-8", newline="\n")


if __name__ == "__main__":
    pin(sys.argv[1:])
