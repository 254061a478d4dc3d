"""Build the static site from the notebooks and the docs. See docs/site.md.

uv run --group site python scripts/build_site.py FOLDER
"""

import argparse
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from website import execute, lecture, pages, vendor
from website.edition import Edition
from website.files import HERE, Files, write
from website.finish import finish
from website.licences import licences
from website.render import render

MANIFEST = ".site-files"  # so that a new build removes the last one's files, and no others


def build(only: list[str], draft: bool, jobs: int) -> Files:
    editions = []
    for language in pages.FOLDERS:
        lessons = [p for p in pages.lessons(language) if p.name.startswith(tuple(only or [""]))]
        editions.append(Edition(language, lessons, draft))

    def prepare(page: pages.Page) -> None:
        execute.outputs(page.name, pages.notebook(page), draft)

    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(prepare, [page for edition in editions for page in edition.lessons]))
    for edition in editions:
        edition.fill()
    python, where = vendor.python()
    assets = {**python, **vendor.scripts(), "licences.txt": licences(python)}
    assets["icon.svg"] = (HERE / "icon.svg").read_bytes()
    site = {f"assets/{name}": data for name, data in assets.items()} | {".nojekyll": b""}
    for edition in editions:
        site |= edition.assets | render(edition)
    return finish(site, where) | lecture.pages()


def replace(folder: Path, site: Files) -> None:
    manifest = folder / MANIFEST
    old = manifest.read_text("utf-8").splitlines() if manifest.exists() else []
    for path in (folder / name for name in old if name not in site):
        if path.resolve().is_relative_to(folder.resolve()):
            path.unlink(missing_ok=True)
            with suppress(OSError):
                path.parent.rmdir()
    write(folder, {MANIFEST: "\n".join(sorted(site)).encode(), **site})


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the static site.")
    parser.add_argument("folder", type=Path, help="new, empty, or the folder of an earlier build")
    parser.add_argument("--only", nargs="+", default=[], metavar="NN", help="lessons, as 01 05")
    parser.add_argument("--draft", action="store_true", help="reuse runs made with an older emlib")
    parser.add_argument("--jobs", type=int, default=min(os.cpu_count() or 1, 4),
                        help="how many lessons to run at once")  # fmt: skip
    options = parser.parse_args()
    folder = options.folder
    if folder.is_file() or (any(folder.glob("[!.]*")) and not (folder / MANIFEST).exists()):
        parser.error(f"{folder} holds other files. Name a new or an empty folder.")
    for number in options.only:
        if not any(page.name.startswith(number) for page in pages.lessons("en")):
            parser.error(f"No lesson's file name begins with {number}.")
    if options.jobs < 1:
        parser.error("--jobs must be at least 1.")
    site = build(options.only, options.draft, options.jobs)
    replace(folder, site)
    print(f"Wrote {len(site)} files, {sum(map(len, site.values())) / 1e6:.0f} MB. To view them:")
    print(f"python scripts/serve_site.py {folder}")


if __name__ == "__main__":
    main()
