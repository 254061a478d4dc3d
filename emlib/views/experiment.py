"""The explorer's logic: from a setting (columns, model, start and edits) to its run."""

from dataclasses import replace
from importlib import import_module
from typing import Any

import numpy as np

from .. import kmeans
from ..data.checks import as_choice, as_count
from ..data.dataset import Dataset
from ..fitting.soundness import spurious
from ..gmm import GMM
from ..runs.model import components_of
from ..runs.trace import Trace
from ..text.language import N_, _
from ..text.models import GAUSSIAN, KMEANS, MAP_EM, VARIATIONAL
from .live import dataset_json, fields, gmm_json, numbers
from .scene.payload import Json, payload, typeset
from .scene.stage import Stage, make_stage, shortened, with_labels
from .scene.story import Scene, scene_for
from .web.wording import words

MAX_ITER = 300  # a refit has to keep up with a hand; the trace says when this cuts a run short
MOST_COMPONENTS = 10  # one for each colour
MOST_EDITS = 1000

# Each model's module, its title in the menu, and its equations.
MODELS = {
    "gmm": (N_("Gaussian mixture"), GAUSSIAN["full"]),
    "kmeans": ("K-means", KMEANS),
    "map_em": ("MAP-EM", MAP_EM),
    "variational": (N_("Variational"), VARIATIONAL),
}


def random_start(data: Dataset, K: int, rng: np.random.Generator) -> GMM:
    """Equal components on K of the points, each with a third of the data's spread."""
    places = np.unique(data.X, axis=0)
    if len(places) < K:
        problem = _("K = {K} needs as many different points, and there are {n}.")
        raise ValueError(problem.format(K=K, n=len(places)))
    variances = np.where(np.ptp(data.X, axis=0) > 0, data.X.var(axis=0), 1)
    return GMM(
        np.full(K, 1 / K), rng.choice(places, K, replace=False), [np.diag(variances / 9)] * K
    )


class Experiments:
    """Every run that one explorer can show. `first` is the setting that it opens on:

    columns  the positions of the one or two columns on the screen
    model    a key of MODELS
    start    {pi, mu, Sigma} in those columns, or {K, seed} for a random one
    edits    the sandbox's clicks, in order: {columns, at, add}
    """

    def __init__(self, source: Dataset, first: Json) -> None:
        self.source, self.first = source, first  # a run is checked against its number of columns
        self.first, self.trace = self.run(first)
        self.setting = self.first  # with `trace`, the latest to be shown

    def recipe(self) -> Json:
        return {"kind": "explorer", "data": dataset_json(self.source), "first": self.first}

    def view(self) -> Json:
        return {
            "kind": "explorer",
            "first": self.first,
            "columns": [shortened(self.source.shown(name)) for name in self.source.columns],
            "models": {name: _(title) for name, (title, _notation) in MODELS.items()},
            "mostComponents": MOST_COMPONENTS,
            "mathml": typeset(*(notation for _title, notation in MODELS.values())),
        }

    def answer(self, request: Any) -> Json:
        """With `sketch`, as during a drag, the scene has just the two ends and the way between."""
        sketch = isinstance(request, dict) and request.get("sketch") is True
        if sketch:
            request = {name: part for name, part in request.items() if name != "sketch"}
        setting, trace = (request, self.trace) if request is self.setting else self.run(request)
        story = scene_for(trace, steps=sorted({0, len(trace) - 1}) if sketch else None)
        scene = payload(replace(story, stage=self._steadied(story, setting["columns"])))
        if sketch:
            scene["course"] = [
                {"index": i, "objective": step.objective, "shapes": {"mu": step.params.mu.tolist()}}
                for i, step in enumerate(trace)
            ]
        if setting["model"] == "gmm" and not trace.failure and (fluke := spurious(trace)):
            scene["ending"] |= {"message": str(fluke), "alarm": True}
        self.setting, self.trace = setting, trace
        return {"setting": setting, "scene": scene}

    def run(self, request: Any) -> tuple[Json, Trace[Any]]:
        """The setting with its start written out, and its run."""
        columns, model, start, edits = fields(request, "columns", "model", "start", "edits")
        model = as_choice(model, "model", list(MODELS))
        data = self._edited(self._columns(columns), edits)
        start = _start(start, data)
        run = import_module(f"...{model}", __name__).run
        params = kmeans.Centres(start.mu) if model == "kmeans" else start
        return {**request, "start": gmm_json(start)}, run(data, params, max_iter=MAX_ITER)

    def _columns(self, columns: Any) -> list[int]:
        D = len(self.source.columns)
        if not (
            isinstance(columns, list)
            and all(type(d) is int and 0 <= d < D for d in columns)
            and len(columns) == len(set(columns)) == len(self.first["columns"])
        ):
            problem = _("The setting needs a different column, 0 to {last}, for each axis.")
            raise ValueError(problem.format(last=D - 1))
        return columns

    def _edited(self, columns: list[int], edits: Any) -> Dataset:
        """These columns, after the edits that were made in them, either way round."""
        if not isinstance(edits, list) or len(edits) > MOST_EDITS:
            problem = _("The sandbox takes a list of at most {most_edits:,} edits.")
            raise ValueError(problem.format(most_edits=MOST_EDITS))
        data = self.source.select(*columns)
        X, labels = data.X, data.labels
        for edit in edits:
            made_in, at, add = fields(edit, "columns", "at", "add")
            x = numbers(at, _("a point"), len(self._columns(made_in)))
            if type(add) is not bool:
                raise ValueError(_("In the setting, add must be true or false."))
            if set(made_in) != set(columns):
                continue
            x = x if made_in == columns else x[::-1]
            if add:
                X = np.vstack([X, x])
                labels = None if labels is None else np.append(labels.astype(str), words()["added"])
            else:  # tied copies look like one point, so they go together
                kept = (x != X).any(axis=1)
                X, labels = X[kept], None if labels is None else labels[kept]
            if not len(X):
                raise ValueError(_("The last point has to stay."))
        return data if X is data.X else replace(data, X=X, labels=labels, file_rows=None)

    def _steadied(self, scene: Scene, columns: list[int]) -> Stage:
        """Axes and markers that depend on the columns alone, so none changes under the hand."""
        around = None
        if set(columns) == set(self.first["columns"]):
            order = [self.first["columns"].index(d) for d in columns]
            pi, mu, Sigma = map(np.array, self.first["start"].values())
            around = components_of(GMM(pi, mu[:, order], Sigma[:, order][:, :, order]))
        axes = make_stage(self.source.select(*columns), None, around)
        stage = replace(scene.stage, limits=axes.limits, equal=axes.equal)
        if self.source.labels is None:
            return stage
        return with_labels(stage, scene.trace.data, first=self.source.labels)


def _start(start: Any, data: Dataset) -> GMM:
    if isinstance(start, dict) and "seed" in start:
        K, seed = fields(start, "K", "seed")
        rng = np.random.default_rng([as_count(seed, "seed", least=0), _components(K)])
        return random_start(data, K, rng)
    pi, mu, Sigma = fields(start, "pi", "mu", "Sigma")
    K, D = _components(len(pi) if isinstance(pi, list) else 1), len(data.columns)
    return GMM(numbers(pi, "pi", K), numbers(mu, "mu", K, D), numbers(Sigma, "Sigma", K, D, D))


def _components(K: Any) -> int:
    if as_count(K, "K") > MOST_COMPONENTS:
        problem = _("The explorer takes up to {most_components} components, not {K}.")
        raise ValueError(problem.format(most_components=MOST_COMPONENTS, K=K))
    return int(K)
