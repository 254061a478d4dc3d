"""What can be said about a wrong array, or a clash of shapes, without knowing the formula."""

import re
from itertools import combinations

import numpy as np

from ..numerics import Array
from ..text.language import _
from .values import close, fits, off


def symptom(what: str, got: Array, wanted: Array, tolerance: float) -> dict[str, str]:
    """A hint, by name, if `got` is `wanted` with something simple done to it. Otherwise {}."""

    def hint(name: str, text: str, **more: float) -> dict[str, str]:
        return {name: text.format(what=what, got=got.shape, wanted=wanted.shape, **more)}

    if got.ndim > 1 and any(
        close(turned, wanted, tolerance) for turned in (got.T, np.moveaxis(got, -1, 0))
    ):
        text = _(
            "The numbers in {what} are right, but transposed: the axes are in the wrong order. "
            "The shape is {got}, and should be {wanted}."
        )
        return hint("transposed", text)
    if _only_first(got, wanted, tolerance):
        text = _(
            "Only the first component, point or column reaches {what}. If the function has a "
            "loop, check that the `return` comes after it, and not inside it."
        )
        return hint("only_first", text)
    if not fits(got, wanted):
        return hint("shape", _wrong_shape(got, wanted, tolerance))
    if not np.isfinite(got[np.isfinite(wanted).reshape(got.shape)]).all():
        text = _(
            "There is a NaN or an infinity in {what}. Look for a division by zero, or for the "
            "logarithm or square root of something that is not positive."
        )
        return hint("not_finite", text)
    if close(-got, wanted, tolerance):
        return hint("sign", _("The sign of {what} is reversed. The size is right."))
    if np.allclose(got.reshape(wanted.shape), wanted, rtol=0, atol=1e-3 * abs(wanted).max()):
        text = _(
            "It is close, but {what} is further off than rounding explains. Look for a small "
            "number added for safety, a rounded constant or result, or single precision."
        )
        return hint("nearly", text)
    if wanted.size > 1 and wanted.any():
        factor = got.flat[abs(wanted).argmax()] / wanted.flat[abs(wanted).argmax()]
        if factor and not off(got, factor * wanted, tolerance).any():
            text = _(
                "Every entry of {what} is {factor:.4g} times what it should be, so the mistake is "
                "in a factor that they all share."
            )
            return hint("factor", text, factor=factor)
    return {}


def _wrong_shape(got: Array, wanted: Array, tolerance: float) -> str:
    if got.size == wanted.size and close(got.reshape(wanted.shape), wanted, tolerance):
        if wanted.ndim == 0:
            return _(
                "The numbers are right, but {what} has shape {got}, and should be a single number."
            )
        return _(
            "The numbers are right, but {what} has shape {got}, and should have shape {wanted}."
        )
    fault = _("Here {what} has shape {got}, and should have shape {wanted}.")
    if wanted.ndim == 0:
        fault = _("Here {what} has shape {got}, and should be a single number.")
    return " ".join([fault, _("Check which axis each sum runs over.")])


def _only_first(got: Array, wanted: Array, tolerance: float) -> bool:
    """Whether `got` is the first slice of `wanted`, alone or with zeros for the others."""
    for axis in np.flatnonzero(np.array(wanted.shape) > 1):
        first, others = np.split(wanted, [1], axis)
        padded = np.concatenate([first, 0 * others], axis)
        if any(close(got.squeeze(), form, tolerance) for form in (first, padded)):
            return True
    return False


def misaligned(error: str) -> dict[str, str]:
    """A hint, by name, if this is NumPy's complaint that two shapes do not go together."""
    if re.search("mismatch in its core dimension|not aligned", error):
        return {
            "matmul": _(
                "A matrix product does not line up. The book's points are columns, but "
                "here they are the rows of X, so a formula cannot be copied transpose for "
                "transpose. Write down each factor's shape."
            )
        }
    if not (found := re.search(r"broadcast together with shapes (\S+) (\S+)", error)):
        return {}
    shapes = [tuple(map(int, re.findall(r"\d+", shape))) for shape in found.groups()]
    small, large = sorted(shapes, key=lambda shape: (len(shape) - shape.count(1), len(shape)))
    clash = _("NumPy matches axes from the right, so the shapes {a} and {b} do not line up.")
    clash = clash.format(a=large, b=small)
    sizes = [size for size in small if size != 1]
    for axes in combinations(range(len(large)), len(sizes)):
        if [large[axis] for axis in axes] == sizes:
            needed = tuple(size if axis in axes else 1 for axis, size in enumerate(large))
            cure = _("To go with the first, the second needs the shape {needed}.").format(
                needed=needed
            )
            return {"broadcast": f"{clash} {cure}"}
    cure = _("Name each axis (N, K or D). An index, a transpose or a new axis is missing.")
    return {"broadcast": f"{clash} {cure}"}
