"""Small pictures in rows, for the Bernoulli mixture of lesson 10."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from ..numerics import Array
from ..views import plot


def tiles(rows: Mapping[str, Array], shape: tuple[int, int] = (8, 8)) -> Figure:
    """A titled row of pictures for each array (pictures, pixels): 0 is pale and 1 is black."""
    height, width = shape
    longest = max(map(len, rows.values()))
    fig, axes = plot.figure(1, len(rows), (0.68 * longest, 0.95 * len(rows)), squeeze=False)
    for ax, (title, pictures) in zip(axes[:, 0], rows.items(), strict=True):
        sheet = np.full((height, longest, width + 1), np.nan)  # NaN leaves the gaps blank
        sheet[:, : len(pictures), :width] = np.reshape(pictures, (-1, *shape)).swapaxes(0, 1)
        ax.imshow(sheet.reshape(height, -1), "Greys", vmin=-0.1, vmax=1, interpolation="nearest")
        ax.set_title(title, loc="left", fontsize=10.5, color=plot.INK, pad=4)
        ax.set_axis_off()
    return fig
