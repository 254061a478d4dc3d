"""A scene as JSON, for the browser's renderer in web/."""

import base64
import html
import re
import unicodedata
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...data.dataset import Dataset
from ...numerics import Array
from ...runs.model import Notation
from ...runs.parameters import table
from ...text.numbering import numbered
from .palette import GREY, MARKERS
from .shapes import RADII
from .stage import shortened
from .story import Frame, Scene

Json = dict[str, Any]

LOWEST = -1e300  # stands for −∞, which JSON lacks


def payload(scene: Scene, title: str = "", labels: bool = False) -> Json:
    """Everything that the player shows, so that playing needs no word from Python."""
    trace, words, curve = scene.trace, scene.trace.model.notation, scene.curve
    failure = trace.failure
    measure, sign = words.measure
    # An iteration's two frames have the same shares, so only its first frame's are sent.
    shared = {frame.step.iteration: frame for frame in reversed(scene.frames) if frame.shares}
    return {
        "title": str(title),
        "words": {
            "name": words.name,
            "objective": measure,
            "gap": words.gap,
            "symbols": words.symbols,
        },
        "working": words.working,
        "objectiveIsBound": words.objective_is_bound,
        "equations": {"E": _equations(words.E), "M": _equations(words.M)},
        "palette": {
            "colours": scene.stage.colours,
            "first": numbered(0),
            "grey": GREY,
            "markers": [_list(m.round(3)) for m in MARKERS],
        },
        "radii": RADII,
        "stage": _stage(scene, labels),
        "frames": [_frame(scene, frame) for frame in scene.frames],
        "shares": {str(iteration): _shares(scene, frame) for iteration, frame in shared.items()},
        "tracks": [vars(track) | {"values": _with_nulls(track.values)} for track in scene.tracks],
        "pictures": _pictures(scene),
        "curve": {
            "limits": curve.limits,
            "startIsBelow": curve.start_is_below,
            "last": curve.last,
            "ticks": curve.ticks,
            "falls": trace.falls,
            "start": max(trace[0].objective, LOWEST),
            "sign": sign,
            "bounded": scene.bounded,
        },
        "ending": {
            "message": trace.message,
            "alarm": bool(failure or trace.falls),
            "component": failure.component if failure else None,
            "points": _list(scene.collapsed_onto),
        },
        "notes": scene.notes,
    }


def known_labels(data: Dataset, rows: NDArray[np.intp], first: Any = ()) -> Json:
    """The labels' names, and which each row has. Those among `first` take the first markers."""
    texts = _list(data.known_labels()[rows].astype(str))
    leading = np.unique(np.asarray(first).astype(str))[: len(MARKERS)]
    names = dict.fromkeys([*_list(leading), *sorted(texts)])
    index = {name: i for i, name in enumerate(names)}
    shown = [shortened(data.shown(name)) for name in names]
    return {"names": shown, "of": [index[text] for text in texts]}


def typeset(*notations: Notation) -> dict[str, str]:
    """The MathML for each piece of TeX in these models' scenes. Only this needs latex2mathml."""
    return {tex: _mathml(tex) for words in notations for tex, _ in (*words.E, *words.M)}


def _stage(scene: Scene, labels: bool) -> Json:
    stage, data = scene.stage, scene.trace.data
    if stage.kind == "blank":
        return {"kind": stage.kind, "points": [], "labels": None}
    rows = numbered(stage.rows) if data.file_rows is None else data.file_rows[stage.rows]
    return {
        "kind": stage.kind,
        "titles": stage.titles,
        "inFile": data.file_rows is not None,
        "rows": _list(rows),
        "points": _with_nulls(stage.points),
        "holed": _list(stage.holed),
        "first": int(stage.rows[0]),
        "limits": _list(stage.limits),
        "equal": stage.equal,
        "borders": scene.frames[0].shapes.borders is not None,
        "labels": known_labels(data, stage.rows) if labels else None,
        "edges": _list(stage.edges),
        "density": _list(scene.density),
        "ceiling": scene.ceiling if stage.kind == "line" else None,
        "tile": stage.tile,
    }


def _frame(scene: Scene, frame: Frame) -> Json:
    step, shapes = frame.step, frame.shapes
    return {
        "index": frame.index,
        "iteration": step.iteration,
        "phase": step.phase,
        "name": step.name,
        "caption": frame.caption,
        "objective": max(step.objective, LOWEST),
        "before": max(scene.trace[max(frame.index - 1, 0)].objective, LOWEST),
        "bound": frame.bound if frame.bound is not None and np.isfinite(frame.bound) else None,
        "shapes": {
            "mu": _list(shapes.mu),
            "L": _list(shapes.L),
            "pi": _list(shapes.pi),
            "opacity": _list(shapes.opacity.round(3)),
            "A": _list(shapes.A),
        },
        "table": table(step.params) if scene.stage.kind == "blank" else None,
    }


def _shares(scene: Scene, frame: Frame) -> Json:
    assert frame.shares is not None
    model, params = frame.step.model, frame.step.e_params
    assert model.components
    drawn = Dataset(scene.trace.data.X[scene.stage.rows])
    log_weight = model.components(params).log_weight
    return {
        "gamma": _packed(np.round(frame.shares.gamma.clip(0, 1) * 65535), "<u2"),
        "logRho": model.log_rho and _packed(model.log_rho(drawn, params), "<f4"),
        "logWeight": None if log_weight is None else _packed(log_weight, "<f4"),
        "N_k": _list(frame.shares.N_k),
        "bars": _list(frame.shares.bars),
        "expected": _list(frame.shares.expected),
    }


def _pictures(scene: Scene) -> Json | None:
    if scene.trace.model.draw is None:
        return None
    from ..stills.any_model import pictures  # only a model's own pictures need matplotlib

    drawn = [base64.b64encode(picture).decode() for picture in pictures(scene)]
    distinct = list(dict.fromkeys(drawn))
    return {"png": distinct, "of": [distinct.index(picture) for picture in drawn]}


def _with_nulls(array: Array) -> Any:
    """As lists, with None for NaN, which JSON lacks."""
    return np.where(np.isnan(array), np.array(None), array).tolist()


def _list(array: NDArray[Any] | None) -> Any:
    return None if array is None else array.tolist()


def _packed(array: Array, dtype: str) -> str:
    with np.errstate(over="ignore"):  # ln ρ below −1e38 is as good as −∞
        return base64.b64encode(array.astype(dtype).tobytes()).decode()


def _equations(equations: tuple[tuple[str, str], ...]) -> list[Json]:
    return [{"tex": tex, "number": number} for tex, number in equations]


@cache
def _mathml(tex: str) -> str:
    """Chromium ignores MathML's font variants, so spell bold Greek with its own characters."""
    from latex2mathml.converter import convert

    def bold(match: re.Match[str]) -> str:
        letter = unicodedata.name(html.unescape(match[1]))  # such as GREEK SMALL LETTER MU
        style = "BOLD ITALIC SMALL" if "SMALL" in letter else "BOLD CAPITAL"
        return "<mi>" + unicodedata.lookup(f"MATHEMATICAL {style} {letter.split()[-1]}")

    mathml = convert(tex.replace(r"\mathrm{T}", r"\text{T}"), display="block")
    return re.sub(r'<mi mathvariant="bold-italic">(&#x\w+;)', bold, mathml)
