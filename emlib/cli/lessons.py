"""`emlib lessons` and `emlib lab`: give the learner copies of the lessons, and open them."""

import os
import sys
from pathlib import Path
from urllib.parse import quote

from ..text.language import N_, _
from .copies import LANGUAGES, is_bare, update

PACKAGE = Path(__file__).resolve().parent.parent
COUNTED = {
    "copied": N_("Files copied to {folder}: {count}."),
    "updated": N_("Untouched copies brought up to date: {count}."),
}
LISTED = {
    "removed": N_("These untouched copies were removed, because other lessons have replaced them:"),
    "retired": N_("Other lessons have replaced these. Your copies are kept, and still run:"),
    "kept": N_(
        "These are kept as you left them. For a fresh copy, rename yours and run this again:"
    ),
}


def originals() -> Path:
    """Where the lessons are: inside an installed package, or beside it in a checkout."""
    installed = PACKAGE / "notebooks"
    return installed if installed.is_dir() else PACKAGE.parent / "notebooks"


def copy_lessons(folder: Path, lang: str = "en", no_solutions: bool = False) -> Path:
    """Copy or update the lessons in `folder`, and return the first in `lang`, relative to it.

    Every language is copied, because each lesson links to its twin in the other.
    """
    source = originals()
    chosen = sorted((source / LANGUAGES.get(lang, lang)).glob("[0-9]*.ipynb"))
    if not chosen:
        problem = _("This installation has no lessons in the language {lang!r}.")
        raise ValueError(problem.format(lang=lang))
    if folder.exists() and not folder.is_dir():
        problem = _("{folder} is a file. Name a folder for the lessons.")
        raise ValueError(problem.format(folder=folder))
    if no_solutions and folder.exists() and folder.samefile(source):
        problem = _("{folder} holds the originals. Name another folder for the copies.")
        raise ValueError(problem.format(folder=folder))

    outcomes = update(source, folder, no_solutions)
    for outcome, sentence in COUNTED.items():
        if outcomes[outcome]:
            print(_(sentence).format(folder=folder, count=len(outcomes[outcome])))
    for outcome, sentence in LISTED.items():
        if outcomes[outcome]:
            print(_(sentence), *outcomes[outcome], sep="\n  ")
    kept = [folder / name for name in outcomes["kept"] + outcomes["retired"]]
    notebooks = [path for path in kept if path.suffix == ".ipynb" and path.is_file()]
    if no_solutions and (solved := [path for path in notebooks if not is_bare(path.read_bytes())]):
        problem = _(
            "These were worked in, so they still have their solutions: {files}. Name a new folder "
            "for the copies to hand out."
        )
        raise ValueError(problem.format(files=", ".join(map(str, solved))))
    first = chosen[0].relative_to(source)
    print(_("Start with {path}").format(path=folder / first), flush=True)
    return first


def lab_options(folder: Path, first: Path, options: list[str]) -> list[str]:
    """JupyterLab's arguments. The token and the address are left at Jupyter's own defaults."""
    ours = [
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/{quote(first.as_posix())}",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        ours.append("--allow-root")
    # Jupyter refuses an option that is given twice, so the learner's takes the place of ours.
    given = {option.split("=")[0] for option in options}
    return [option for option in ours if option.split("=")[0] not in given] + options


def lab(folder: Path, lang: str, options: list[str], no_solutions: bool = False) -> None:
    """Copy the lessons, then run this interpreter's JupyterLab on them until it is stopped."""
    first = copy_lessons(folder, lang, no_solutions)
    # Or a "python3" kernel from another installation, which has no emlib, could come first.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(lab_options(folder, first, options))
