"""The `emlib` command's arguments. The work is beside this; docs/command-line.md is the manual."""

import io
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import emlib

from ..text.language import _, language, languages
from . import lessons
from .in_language import in_language


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text))


def _whole(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            problem = _("must be a whole number, {least} or more, not {text!r}")
            raise ArgumentTypeError(problem.format(least=least, text=text))
        return int(text)

    return parse


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="emlib", description=_("Learn the EM algorithm."), allow_abbrev=False
    )
    formats = _(".gif, .mp4, .html, .pdf, .png or .svg")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, job: str, usage: str, epilog: str | None = None) -> ArgumentParser:
        usage = f"emlib {name} {usage}"
        return commands.add_parser(
            name, help=job, description=job, usage=usage, epilog=epilog, allow_abbrev=False
        )

    lab = command(
        "lab",
        _("copy the lessons to a folder and open the first in JupyterLab"),
        "[FOLDER] [--lang {en,ja}] [--no-solutions] [JUPYTER OPTIONS]",
        _(
            "FOLDER is em-lessons by default, and a copy that you have edited or run is never "
            "changed. Other options, such as --port 9999 or --no-browser, go to JupyterLab."
        ),
    )
    copy = command(
        "lessons", _("only copy the lessons"), "FOLDER [--lang {en,ja}] [--no-solutions]"
    )
    copy.add_argument("folder", type=_path, metavar="FOLDER", help=_("your work in it is kept"))
    for each in (lab, copy):
        each.add_argument("--no-solutions", action="store_true", help=_("leave out the solutions"))

    demo = command("demo", _("write an animation of EM on Iris"), "[--out FILE] [--lang {en,ja}]")
    default = _("{formats} (default em.gif)").format(formats=formats)
    demo.add_argument("--out", type=_path, metavar="FILE", help=default)

    fit = command("fit", _("fit a mixture of Gaussians to your own table"), "FILE [OPTIONS]")
    fit.add_argument("file", type=_path, metavar="FILE", help=_("a CSV, TSV or xlsx file"))
    add = fit.add_argument_group(_("reading")).add_argument
    columns = partial(add, nargs="+", default=[], metavar="NAME")
    columns("--columns", help=_("default: all the measurements"))
    labels = _("a column of known classes to compare the clusters with")
    add("--labels", metavar="NAME", help=labels)
    add("--drop-missing", action="store_true", help=_("leave out rows with a missing value"))
    add("--keep-missing", action="store_true", help=_("fit those rows too"))
    add("--sheet", metavar="NAME", help=_("the sheet, if several hold numbers"))
    add("--header", type=_whole(0), metavar="ROW", help=_("the row of names, or 0 for none"))
    add("--decimal", choices=[".", ","], metavar="MARK", help=_('"." or ",", if it is in doubt'))
    rows = partial(add, nargs="+", default=[], type=_whole(1), metavar="ROW")
    rows("--skip-rows", help=_("rows to leave out"))
    rows("--keep-rows", help=_("rows that are data, though they look like summaries"))
    columns("--skip-columns", help=_("columns to leave out"))
    columns("--keep-columns", help=_("columns that are data, though they look like identifiers"))
    add = fit.add_argument_group(_("fitting")).add_argument
    add("-k", "-K", dest="K", type=_whole(1), help=_("the number of components; default: by BIC"))
    add("--max-k", type=_whole(1), default=6, metavar="K", help=_("the most that BIC tries (6)"))
    add(
        "--covariance",
        choices=["full", "tied", "diag", "spherical", "all"],
        default="full",
        metavar="TYPE",
        help=_("full (the default), tied, diag, spherical, or all to let BIC choose"),
    )
    add("--seed", type=_whole(0), default=0, metavar="N", help=_("for the random starts (0)"))
    add = fit.add_argument_group(_("writing")).add_argument
    animation = _("the animation: {formats}").format(formats=formats)
    add("--out", type=_path, metavar="FILE", help=animation)
    add("--csv", type=_path, metavar="FILE", help=_("each row's cluster and responsibilities"))
    add("--every-row", action="store_true", help=_("give unfitted rows a line of --csv too"))
    add("--overwrite", action="store_true", help=_("let --csv replace a file, but not the input"))

    for each in (parser, lab, copy, demo, fit):
        each.add_argument("--lang", choices=languages(), help=_("the language to work in (en)"))
    return parser


def _folder_and_options(words: list[str]) -> tuple[Path, list[str]]:
    """Find FOLDER among Jupyter's options: in `--port 9999 mine`, it is not 9999."""
    from jupyter_server.serverapp import flags as server_flags
    from jupyterlab.labapp import LabApp

    flags = {*server_flags, *LabApp.flags}  # the options that take no value
    folders: list[str] = []
    options: list[str] = []
    for before, word in zip(["", *words], words, strict=False):
        is_value = before.startswith("-") and "=" not in before and before.lstrip("-") not in flags
        (options if word.startswith("-") or is_value else folders).append(word)
    if len(folders) > 1:
        problem = _("Name one folder, not {n}: {names}.")
        raise ValueError(problem.format(n=len(folders), names=", ".join(folders)))
    return _path(folders[0] if folders else "em-lessons"), options


def _language(argv: Sequence[str] | None) -> str:
    """--lang, which is needed before the parser's help can be written. The parser checks it."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--lang", nargs="?")
    lang = parser.parse_known_args(argv)[0].lang
    return lang if lang in languages() else "en"


def _run_command(argv: Sequence[str] | None) -> None:
    parser = _parser()
    args, rest = parser.parse_known_args(argv)
    if args.command == "lab":
        folder, options = _folder_and_options(rest)
        lessons.lab(folder, language(), options, args.no_solutions)
    elif rest:
        parser.error(_("unrecognised arguments: {words}").format(words=" ".join(rest)))
    elif args.command == "lessons":
        lessons.copy_lessons(args.folder, language(), args.no_solutions)
    elif args.command == "demo":
        out = args.out or Path("em.gif")
        if args.out is None and out.exists():  # it may be the reader's own
            raise ValueError(_("em.gif exists already. To replace it, say --out em.gif."))
        emlib.save(emlib.run(*emlib.iris_demo()), out)
        print(_("Wrote {path}").format(path=out))
    elif args.command == "fit":
        from .fit import fit_file  # loads NumPy, which --help need not wait for

        fit_file(args)
    else:
        parser.print_help()


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status. A failure is one message, with no traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for names that a terminal cannot show
    with in_language(_language(argv)):
        try:
            _run_command(argv)
            sys.stdout.flush()
        except BrokenPipeError:  # as in `emlib fit FILE | head`; Python would repeat it at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 1
        except KeyboardInterrupt:
            return 130
        except (ValueError, OSError, MemoryError) as error:
            print("emlib:", str(error) or _("There is not enough memory."), file=sys.stderr)
            return 1
    return 0
