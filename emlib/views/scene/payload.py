"""A scene as JSON, for the browser's renderer in web/."""

import base64
import html
import re
import unicodedata
from dataclasses import is_dataclass
from functools import cache
from typing import Any

import numpy as np

from ...data.dataset import Dataset
from ...numerics import Array
from ...runs.model import Notation
from ...runs.parameters import table
from ...text.numbering import numbered
from .palette import GREY, MARKERS
from .shapes import RADII
from .story import Frame, Scene

Json = dict[str, Any]

LOWEST = -1e300  # stands for −∞, which JSON lacks


def plain(value: Any) -> Any:
    """A dataclass or a dict, with its arrays as lists. NaN, which JSON lacks, becomes None."""
    if isinstance(value, np.ndarray):
        holes = np.isnan(value)
        return (np.where(holes, np.array(None), value) if holes.any() else value).tolist()
    if isinstance(value, dict):
        return {name: plain(part) for name, part in value.items()}
    return plain(vars(value)) if is_dataclass(value) else value


def payload(scene: Scene, title: str = "") -> Json:
    """Everything that the player shows, so that playing needs no word from Python."""
    trace, words = scene.trace, scene.trace.model.notation
    failure, falls = trace.failure, trace.falls
    measure, sign = words.measure
    start = max(trace[0].objective, LOWEST)
    about_curve = {"falls": falls, "start": start, "sign": sign, "bounded": scene.bounded}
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
        "equations": {"E": words.E, "M": words.M},
        "palette": {
            "colours": scene.stage.colours,
            "first": numbered(0),
            "grey": GREY,
            "markers": [marker.round(3).tolist() for marker in MARKERS],
        },
        "radii": RADII,
        "stage": _stage(scene),
        "frames": [_frame(scene, frame) for frame in scene.frames],
        "shares": {str(iteration): _shares(scene, frame) for iteration, frame in shared.items()},
        "tracks": [plain(track) for track in scene.tracks],
        "pictures": _pictures(scene),
        "curve": plain(scene.curve) | about_curve,
        "ending": {
            "message": trace.message,
            "alarm": bool(failure or falls),
            "component": failure.component if failure else None,
            "points": scene.collapsed_onto.tolist(),
        },
        "notes": scene.notes,
    }


def typeset(*notations: Notation) -> dict[str, str]:
    """The MathML for each piece of TeX in these models' scenes. Only this needs latex2mathml."""
    return {tex: _mathml(tex) for words in notations for tex, _ in (*words.E, *words.M)}


def _stage(scene: Scene) -> Json:
    stage, data = scene.stage, scene.trace.data
    if stage.kind == "blank":
        return plain(stage)
    rows = numbered(stage.rows) if data.file_rows is None else data.file_rows[stage.rows]
    return plain(stage) | {
        "rows": rows.tolist(),  # as people count them
        "inFile": data.file_rows is not None,
        "first": int(stage.rows[0]),
        "holed": stage.holed.tolist(),
        "ceiling": scene.ceiling if stage.kind == "line" else None,
    }


def _frame(scene: Scene, frame: Frame) -> Json:
    step = frame.step
    return {
        "index": frame.index,
        "iteration": step.iteration,
        "phase": step.phase,
        "name": step.name,
        "caption": frame.caption,
        "objective": max(step.objective, LOWEST),
        "before": max(scene.trace[max(frame.index - 1, 0)].objective, LOWEST),
        "bound": frame.bound if frame.bound is not None and np.isfinite(frame.bound) else None,
        "shapes": plain(frame.shapes),
        "table": table(step.params) if scene.stage.kind == "blank" else None,
    }


def _shares(scene: Scene, frame: Frame) -> Json:
    assert frame.shares is not None
    model, params = frame.step.model, frame.step.e_params
    assert model.components
    drawn = Dataset(scene.trace.data.X[scene.stage.rows])
    log_weight = model.components(params).log_weight
    packed = {
        "gamma": _packed(np.round(frame.shares.gamma.clip(0, 1) * 65535), "<u2"),
        "logRho": model.log_rho and _packed(model.log_rho(drawn, params), "<f4"),
        "logWeight": None if log_weight is None else _packed(log_weight, "<f4"),
    }
    return plain(vars(frame.shares) | packed)


def _pictures(scene: Scene) -> Json | None:
    if scene.trace.model.draw is None:
        return None
    from ..stills.any_model import pictures  # only a model's own pictures need matplotlib

    drawn = [base64.b64encode(picture).decode() for picture in pictures(scene)]
    distinct = list(dict.fromkeys(drawn))
    return {"png": distinct, "of": [distinct.index(picture) for picture in drawn]}


def _packed(array: Array, dtype: str) -> str:
    with np.errstate(over="ignore"):  # ln ρ below −1e38 is as good as −∞
        return base64.b64encode(array.astype(dtype).tobytes()).decode()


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
