"""`emlib fit`: from the reader's table to a summary, an animation and a table of clusters."""

from pathlib import Path
from typing import Any

import emlib

from ..fitting.clusters_csv import check_csv, save_clusters
from ..fitting.journey import journey
from ..text.language import _


def fit_file(
    file: Path,
    *,
    columns: list[str],
    K: int | None,
    max_k: int,
    covariance: str,
    seed: int,
    out: Path | None,
    csv: Path | None,
    overwrite: bool,
    every_row: bool,
    **reading: Any,
) -> None:
    """Fit the table in `file`, and print what was done. `reading` goes to `load_table`."""
    _check_outputs(file, out, csv, overwrite)
    data = emlib.load_table(file, *columns, **reading)
    print(_("{file}: {n:,} rows").format(file=file, n=len(data)))
    print(_("Columns used: {names}").format(names=", ".join(data.columns)))
    print(*data.notes, "", sep="\n", flush=True)

    Ks = range(1, max_k + 1) if K is None else [K]
    if not data.complete and covariance != "full":
        raise ValueError(_("Rows with a missing value can be kept only with full covariances."))
    model = "gmm" if data.complete else "missing"
    selection = emlib.choose_k(data, Ks, covariance, seed=seed, model=model)
    if len(selection.rows) > 1:
        print(selection, end="\n\n")
    trace = selection.best
    heading = _("K = {K}, {covariance} covariances, log-likelihood {value:.3f}")
    print(heading.format(K=selection.K, covariance=selection.covariance, value=trace.objective))
    print(trace.message, trace.summary.text(), sep="\n\n", flush=True)

    if csv:
        save_clusters(trace, csv, overwrite=overwrite, every_row=every_row)
        print(_("Wrote {path}").format(path=csv))
    if out:
        emlib.save(journey(trace, seed), out, title=file.name)
        print(_("Wrote {path}").format(path=out))
    if data.labels is not None:
        print(f"\n{emlib.compare_labels(trace)}")


def _check_outputs(file: Path, out: Path | None, csv: Path | None, overwrite: bool) -> None:
    """Refuse now what could not be written after a long fit."""
    for path in (out, csv):
        if path and path.exists() and file.exists() and path.samefile(file):
            problem = _("{path} is the file being read. Choose another name for the output.")
            raise ValueError(problem.format(path=path))
    if csv:
        check_csv(csv, overwrite)
    if out:
        from ..views.export import check_format  # loads matplotlib

        check_format(out)
