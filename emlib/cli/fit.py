"""`emlib fit`: from the reader's table to a summary, an animation and a table of clusters."""

from argparse import Namespace
from dataclasses import fields

import emlib

from ..data.table.options import Options
from ..fitting.clusters_csv import check_csv
from ..fitting.journey import journey
from ..text.language import _


def fit_file(args: Namespace) -> None:
    """Fit the table in `args.file`, and print what was done."""
    _check_outputs(args)
    reading = {option.name: getattr(args, option.name) for option in fields(Options)}
    columns = reading.pop("columns")
    data = emlib.load_table(args.file, *columns, **reading)
    print(_("{file}: {n:,} rows").format(file=args.file, n=len(data)))
    print(_("Columns used: {names}").format(names=", ".join(data.columns)))
    print(*data.notes, "", sep="\n", flush=True)

    Ks = range(1, args.max_k + 1) if args.K is None else [args.K]
    if not data.complete and args.covariance != "full":
        raise ValueError(_("Rows with a missing value can be kept only with full covariances."))
    model = "gmm" if data.complete else "missing"
    selection = emlib.choose_k(data, Ks, args.covariance, seed=args.seed, model=model)
    if len(selection.rows) > 1:
        print(selection, end="\n\n")
    trace = selection.best
    heading = _("K = {K}, {covariance} covariances, log-likelihood {value:.3f}")
    print(heading.format(K=selection.K, covariance=selection.covariance, value=trace.objective))
    print(trace.message, trace.summary.text(), sep="\n\n", flush=True)

    if args.csv:
        emlib.save_clusters(trace, args.csv, args.overwrite, every_row=args.every_row)
        print(_("Wrote {path}").format(path=args.csv))
    if args.out:
        emlib.save(journey(trace, args.seed), args.out, title=args.file.name)
        print(_("Wrote {path}").format(path=args.out))
    if data.labels is not None:
        print(f"\n{emlib.compare_labels(trace)}")


def _check_outputs(args: Namespace) -> None:
    """Refuse now what could not be written after a long fit."""
    for path in (args.out, args.csv):
        if path and path.exists() and args.file.exists() and path.samefile(args.file):
            problem = _("{path} is the file being read. Choose another name for the output.")
            raise ValueError(problem.format(path=path))
    if args.csv:
        check_csv(args.csv, args.overwrite)
    if args.out:
        from ..views.export import check_format  # loads matplotlib

        check_format(args.out)
