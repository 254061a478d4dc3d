"""The lecture page of docs/teaching.md: four runs on Iris, in one file that needs no network."""

from pathlib import Path
from tempfile import TemporaryDirectory

import emlib
from emlib.runs.trace import Trace

from .files import Files
from .pages import FOLDERS, words


def runs(language: str) -> dict[str, Trace]:
    """By the names on their buttons. The starts differ only in their means."""
    say = words(language)
    iris, good = emlib.iris_demo()
    poorer = emlib.GMM(good.pi, [[5.0, 0.2], [5.8, 0.0], [5.5, 1.5]], good.Sigma)
    doomed = emlib.GMM(good.pi, [[5.0, 0.2], [5.1, 0.2], [5.2, 1.4]], good.Sigma)
    return {
        say["lectureGood"]: emlib.run(iris, good),
        say["lecturePoorer"]: emlib.run(iris, poorer),
        say["lectureCollapse"]: emlib.run(iris, doomed),
        say["lecturePrior"]: emlib.map_em.run(iris, doomed),
    }


def page(language: str) -> bytes:
    emlib.set_language(language)
    try:
        with TemporaryDirectory() as folder:
            path = Path(folder, "lecture.html")
            emlib.save(runs(language), path, title=words(language)["lectureTitle"])
            return path.read_bytes()
    finally:
        emlib.set_language("en")


def pages() -> Files:
    return {f"{folder}lecture.html": page(language) for language, folder in FOLDERS.items()}
