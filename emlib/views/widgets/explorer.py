"""The explorer in a notebook: the player, with a start that can be picked up."""

from typing import Any

import numpy as np

from ...data.bundled import load_iris
from ...data.checks import as_count
from ...data.dataset import Data, Dataset, as_dataset
from ...demo import iris_demo
from ...gmm import GMM
from ...runs.trace import Trace
from ...text.language import _
from ..experiment import Experiments, random_start
from ..live import gmm_json
from ..scene.stage import Columns, chosen_columns
from ..scene.story import scene_for
from .widget import Live


class Explorer(Live):
    """Read `.trace`, `.start` and `.data` to carry an experiment on in the next cell."""

    _logic: Experiments

    @property
    def trace(self) -> Trace[Any]:
        """The run on the screen."""
        return self._logic.trace

    @property
    def start(self) -> Any:
        """Its first parameters, of the type that the chosen model's `run` takes."""
        return self.trace[0].params

    @property
    def data(self) -> Dataset:
        """Its points: the chosen columns, with any changes made in the sandbox."""
        return self.trace.data

    def __repr__(self) -> str:
        return _("Explorer. Run the cell to drag the start about.")

    def still(self) -> bytes:
        from ..stills.slides import Slide  # matplotlib loads only if the widget is displayed
        from ..stills.style import png

        scene = scene_for(self.trace)
        return png(Slide(scene).show(len(scene.frames) - 1))


def explore(
    data: Data | None = None,
    start: Any = None,
    *,
    K: int = 3,
    columns: Columns = None,
    model: str = "gmm",
    sandbox: bool = False,
    seed: int = 0,
) -> Explorer:
    """Drag a start about, and see where EM goes from it. With no data: the Iris demo.

    The fit uses just the columns on the screen, at first `columns` or the first two. `start` is
    a GMM in those columns; without one, K components start on random points. `model` is "gmm",
    "kmeans", "map_em" or "variational".
    """
    if data is None:
        data = load_iris()
        if columns is None:
            pair, demo_start = iris_demo()
            columns, start = pair.columns, start or (demo_start if K == 3 else None)
    source, seed = as_dataset(data), as_count(seed, "seed", least=0)
    dims = chosen_columns(source, columns)
    if start is None:
        start = {"K": as_count(K, "K"), "seed": seed}
    else:
        start = gmm_json(_as_gmm(start, source.select(*dims)))
    logic = Experiments(source, {"columns": dims, "model": model, "start": start, "edits": []})
    return Explorer(logic, sandbox=bool(sandbox), seed=seed)


def _as_gmm(start: Any, data: Dataset) -> GMM:
    """Any model's parameters as ellipses. Centres alone get those of a random start."""
    if np.shape(getattr(start, "mu", 0))[1:] != (len(data.columns),):
        problem = _("start must be a GMM in the columns on the screen: {columns}.")
        raise ValueError(problem.format(columns=data.columns))
    K, plain = len(start.mu), random_start(data, 1, np.random.default_rng(0))
    Sigma = getattr(start, "Sigma", np.repeat(plain.Sigma, K, axis=0))
    return GMM(getattr(start, "pi", np.full(K, 1 / K)), start.mu, Sigma)
