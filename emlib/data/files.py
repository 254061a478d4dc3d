"""Writing a file so that a failure loses nothing."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from ..text.language import _


def check_writable(path: str | os.PathLike[str]) -> Path:
    """The full form of `path`, if a file can be written there."""
    target = Path(path).expanduser().resolve()
    _new_draft(path, target).unlink()  # only trying tells, above all on Windows
    return target


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only if the block succeeds."""
    target = Path(path).expanduser().resolve()
    draft = _new_draft(path, target)
    try:
        if target.exists():
            shutil.copymode(target, draft)  # now, so that a private file's draft is private too
        yield draft
        with _blaming(path):
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _new_draft(path: str | os.PathLike[str], target: Path) -> Path:
    """An empty file beside the target, because only a rename within one disk is all or nothing."""
    draft = target.parent / f".emlib-{uuid4().hex[:12]}{Path(path).suffix}"
    with _blaming(path):
        if not target.parent.is_dir():
            problem = _("Cannot write {path}: there is no folder {folder}.")
            raise ValueError(problem.format(path=path, folder=target.parent))
        if target.is_dir():
            raise ValueError(_("Cannot write {path}: it is a folder.").format(path=path))
        # A rename would replace even a file that its owner has protected.
        if target.exists() and not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
            raise ValueError(_("Cannot write {path}: it is read-only.").format(path=path))
        draft.touch(exist_ok=False)
    return draft


@contextmanager
def _blaming(path: str | os.PathLike[str]) -> Iterator[None]:
    """The system's message would name the draft, which the user has never heard of."""
    try:
        yield
    except OSError as error:
        problem = _("Cannot write {path}: {reason}.")
        raise ValueError(problem.format(path=path, reason=error.strerror)) from None
