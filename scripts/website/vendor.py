"""What comes from the registries: the editor, MathJax, and Python for the browser."""

import gzip
import io
import json
import re
import shutil
import subprocess
import sys
import zipfile
from functools import cache
from importlib import metadata
from importlib.resources import files
from pathlib import Path

from emlib.views.web import script

from .files import HERE, ROOT, Files, cached, digest, read, write

# Pyodide's version is in package.json. NumPy's wheel must be for that Pyodide's platform.
NUMPY = (
    "numpy==2.6.0 --hash=sha256:25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"
)
PLATFORM = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"]
UNUSED = re.compile(r"/(tests|include|f2py|_examples|_pyinstaller)/|\.(pyi|pxd|a|c|h)$")
LOCK = (HERE / "package-lock.json").read_bytes()


def program(name: str) -> str:
    return shutil.which(name) or sys.exit(f"Building the site needs Node.js, and its `{name}`.")


@cache
def packages() -> Path:
    """The folder that holds node_modules, and beside it the scripts that import from it."""

    def install(folder: Path) -> None:
        for name in ("package.json", "package-lock.json"):
            shutil.copy(HERE / name, folder)
        command = [program("npm"), "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
        subprocess.run(command, cwd=folder, check=True)

    folder = cached("npm", digest(LOCK), install)
    write(folder, read(HERE / "node"))
    return folder


def node(name: str, *arguments: str | Path) -> None:
    subprocess.run([program("node"), name, *arguments], cwd=packages(), check=True)


def zipped(contents: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def pack(folder: Path) -> None:
    """Replaces a folder by a zip of it, bytecode included."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    contents = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    folder.with_suffix(".zip").write_bytes(zipped(contents))
    shutil.rmtree(folder)


def _runtime(folder: Path) -> None:
    pyodide = packages() / "node_modules" / "pyodide"
    wanted = folder / "requirements.txt"
    wanted.write_text(NUMPY)
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--only-binary=:all:", *PLATFORM]
    subprocess.run([*command, "--no-deps", "-r", wanted, "-d", folder], check=True)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(
            folder / "numpy", [n for n in archive.namelist() if not UNUSED.search(n)]
        )
    wheel.unlink()
    wanted.unlink()
    shutil.copy(pyodide / "python_stdlib.zip", folder / "stdlib.zip")
    node("precompile.js", HERE / "pyodide" / "precompile.py", "compile_runtime", folder)
    pack(folder / "numpy")
    for name in ("pyodide.mjs", "pyodide.asm.mjs"):  # some servers know no type for .mjs
        shutil.copy(pyodide / name, (folder / name).with_suffix(".js"))
    lock = json.loads((pyodide / "pyodide-lock.json").read_text("utf-8"))
    (folder / "pyodide-lock.json").write_text(json.dumps({**lock, "packages": {}}))
    # Compressed here, as many servers would not. Some would unpack a name that ends in .gz.
    wasm = gzip.compress((pyodide / "pyodide.asm.wasm").read_bytes(), mtime=0)
    (folder / "wasm.bin").write_bytes(wasm)


def python() -> tuple[Files, dict[str, object]]:
    """The worker's files, under names that change with their contents, and how to find them."""
    precompile = (HERE / "pyodide" / "precompile.py").read_bytes()
    runtime_key = digest(LOCK, NUMPY, UNUSED.pattern, precompile)
    runtime = read(cached("python", runtime_key, _runtime))

    sources = {}
    homes = {"runner": HERE / "pyodide" / "runner", "emlib": ROOT / "emlib"}
    for name, home in (homes | {"latex2mathml": files("latex2mathml")}).items():
        sources |= {f"{name}/{path}": data for path, data in read(Path(str(home))).items()}
    sources = {n: d for n, d in sources.items() if not n.endswith((".js", ".css", ".woff2", ".po"))}
    version = metadata.version("latex2mathml")  # which it looks up as it is imported
    about = f"Metadata-Version: 2.1\nName: latex2mathml\nVersion: {version}\n"
    sources[f"latex2mathml-{version}.dist-info/METADATA"] = about.encode()

    def library(folder: Path) -> None:
        write(folder / "emlib", sources)
        node(
            "precompile.js", HERE / "pyodide" / "precompile.py", "compile_folder", folder / "emlib"
        )
        pack(folder / "emlib")

    key = digest(runtime_key, sources)
    found = {f"python-{runtime_key}/{name}": data for name, data in runtime.items()}
    found[f"emlib-{key}.zip"] = (cached("emlib", key, library) / "emlib.zip").read_bytes()
    size = sum(len(data) for name, data in found.items() if name.endswith((".zip", ".bin")))
    return found, {"runtime": f"python-{runtime_key}/", "library": f"emlib-{key}.zip", "size": size}


def scripts() -> Files:
    views = {"views.js": script("views.js").encode()}
    write(packages(), views)
    upload = script("upload.js")  # which table.js imports
    key = digest(LOCK, views, upload, read(HERE / "browser"), read(HERE / "node"))
    return read(cached("scripts", key, lambda out: node("bundle.js", HERE / "browser", out)))


def typeset(formulas: list[tuple[str, bool]]) -> tuple[list[str], Files]:
    """The HTML for each (TeX, displayed), and the style sheet and fonts that they need."""

    def make(folder: Path) -> None:
        (folder / "in.json").write_text(json.dumps(formulas))
        node("typeset.js", folder / "in.json", folder / "out.json")

    key = digest(LOCK, json.dumps(formulas), read(HERE / "node"))
    result = json.loads((cached("maths", key, make) / "out.json").read_text("utf-8"))
    fonts = packages() / "node_modules/@mathjax/mathjax-newcm-font/chtml/woff2"
    used = re.findall(r'url\("fonts/(.+?)"\)', result["css"])
    found = {f"fonts/{name}": (fonts / name).read_bytes() for name in used}
    return result["html"], {**found, "maths.css": result["css"].encode()}
