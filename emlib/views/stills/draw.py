"""Matplotlib's renderer: the parts of a scene, drawn on axes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, ScaledTranslation

from ...numerics import Array
from ...text.display import signed
from ...text.language import _
from ...text.numbering import numbered
from ..scene.palette import COLOURS, GREY, MARKERS, Colours, colour, rgb, tints
from ..scene.shapes import RADII, Shapes, Shares, bells, borders, ellipse
from ..scene.stage import Stage
from ..scene.story import Frame, Scene
from .style import ALARM, FAINT, INK, MUTED, RULE, as_typed, inches, pt

MEMBERS = 4  # under each prototype, this many rows and columns of the pictures that it explains


def axes(ax: Axes, stage: Stage) -> None:
    """Limits and axis titles."""
    if stage.kind == "tiles":
        ax.set_axis_off()
        return
    if stage.kind == "series":
        first, n = stage.rows[0], len(stage.rows)
        ax.set(xlim=(first - 0.02 * n, first + 1.07 * n), ylim=stage.limits[0], xlabel=_("step n"))
        ax.set_ylabel(stage.titles[0], **as_typed())
        ax.locator_params("x", integer=True)
        return
    ax.set_xlim(*stage.limits[0])
    ax.set_xlabel(stage.titles[0], **as_typed())
    if stage.kind == "line":
        ax.set_ylabel(_("density"))
        return
    ax.set_ylim(*stage.limits[1])
    ax.set_ylabel(stage.titles[1], **as_typed())
    if stage.equal:
        ax.set_aspect("equal")


def marker(k: int) -> MarkerStyle:
    outline = MARKERS[k % len(MARKERS)]
    path = Path(np.vstack([outline, outline[:1]]), closed=True)
    # Matplotlib scales every marker to one box, which would make the triangles look small.
    return MarkerStyle(path, transform=Affine2D().scale(abs(outline).max()))


def points(ax: Axes, stage: Stage, shares: Shares | None, size: float = 1) -> None:
    """Points tinted by responsibility, and shaped by their label or likeliest component."""
    n = len(stage.points)
    gamma, colours = (np.ones((n, 1)), (GREY,)) if shares is None else (shares.gamma, stage.colours)
    ink, kinds = tints(gamma, colours), gamma.argmax(axis=1)
    if stage.density is not None:
        bars = None if shares is None else shares.bars
        _histogram(ax, stage, stage.density[:, None] if bars is None else bars, colours)
    if stage.labels:
        kinds = stage.labels.of
        _legend(ax, stage.labels.names[: len(MARKERS)])
    xy, holed = _places(stage, stage.points), stage.holed
    area = size * np.clip(400 / np.sqrt(n), 7, 48)
    transform = ax.get_xaxis_transform() if stage.kind == "line" else ax.transData
    pen: Any = {"zorder": 2, "transform": transform}
    if stage.kind == "series":
        ax.plot(*xy.T, color=MUTED, alpha=0.35, linewidth=0.5, zorder=1.5)
    whole = np.setdiff1d(np.arange(n), holed)
    if stage.handful and not stage.labels:
        x = xy[whole, 0]
        ties = np.tril(x[:, None] == x, -1).sum(axis=1)  # these are piled up like coins
        places = np.column_stack([x, xy[whole, 1] + 0.025 * ties])
        pies(ax, places, gamma[whole], min(17, 5 * inches(ax)[0]), colours, **pen)
    else:
        for kind in np.unique(kinds[whole]):
            these = whole[kinds[whole] == kind]
            dots: Any = {"c": ink[these], "marker": marker(kind), "edgecolors": "white"}
            ax.scatter(xy[these, 0], xy[these, 1], area, linewidths=0.3, alpha=0.9, **dots, **pen)
    if len(holed) and stage.kind == "plane":  # a line through all that such a row could be
        lines = holed[~np.isnan(xy[holed]).all(axis=1)]
        ends = np.where(np.isnan(xy[lines, None]), stage.limits.T, xy[lines, None])
        faint = float(np.clip(2 / np.sqrt(len(holed)), 0.06, 0.5))
        known = LineCollection(list(ends), colors=ink[lines], linewidths=0.7, alpha=faint)
        ax.add_collection(known, autolim=False).set(zorder=1.5, gid="known")
    if shares is not None and shares.expected is not None:
        x, y = _places(stage, shares.expected).T
        ring: Any = {"facecolors": "none", "edgecolors": ink[holed], "gid": "expected"}
        ax.scatter(x, y, area, linewidths=np.sqrt(area) / 5, **ring, **pen)


def _legend(ax: Axes, names: list[str]) -> None:
    keys = [ax.scatter([], [], marker=marker(i), color=MUTED, s=22) for i in range(len(names))]
    legend = ax.legend(keys, names, frameon=False, fontsize=pt(9), handletextpad=0.1)
    for text in legend.get_texts():
        text.set(**as_typed())


def pies(
    ax: Axes, places: Array, gamma: Array, size: float, colours: Colours = COLOURS, **pen: Any
) -> None:
    """Points (N, 2) as pies, cut by their responsibilities (N, K)."""
    # Matplotlib scales a marker by its furthest vertex, so give every wedge the same one.
    corner = Path([[1.05, 1.05]], [Path.MOVETO])
    for place, shares in zip(places, gamma, strict=True):
        for k, (share, end) in enumerate(zip(shares, np.cumsum(shares), strict=True)):
            if share > 0.002:  # anything thinner would show as a crack
                wedge = Path.wedge(90 + 360 * (end - share), 90 + 360 * end)
                outline = Path.make_compound_path(wedge, corner)
                ink = colour(k, colours)
                ax.plot(*place, marker=outline, ms=size, mew=0, color=ink, gid="pie", **pen)


def _places(stage: Stage, values: Array) -> Array:
    if stage.kind == "line":  # in the strip under the zero of density
        return np.column_stack([values, np.full(len(values), 0.06 if stage.handful else 0.035)])
    return np.column_stack([stage.rows, values]) if stage.kind == "series" else values


def _histogram(ax: Axes, stage: Stage, bars: Array, colours: Colours) -> None:
    """Bars (bins, K), each split among the components."""
    floors = np.cumsum(bars, axis=1) - bars
    for k, (floor, bar) in enumerate(zip(floors.T, bars.T, strict=True)):
        ink = colour(k, colours)
        ax.stairs(floor + bar, stage.edges, baseline=floor, fill=True, color=ink, alpha=0.3, lw=0)


def density_axis(ax: Axes, stage: Stage, top: float) -> None:
    """From 0 to `top`, above a strip that is left free for the points."""
    ax.set_ylim(-(0.2 if stage.handful else 0.08) * top, top)
    ax.set_yticks([tick for tick in ax.get_yticks() if 0 <= tick <= top])
    ax.axhline(0, color=RULE, linewidth=0.8, zorder=1)


def components(ax: Axes, stage: Stage, shapes: Shapes, size: float = 1, pin: bool = True) -> None:
    """Ellipses, bell curves or bands, borders, and a numbered badge on each centre.

    With `pin`, a centre beyond the axes has its badge at their edge, dotted.
    """
    line = stage.kind == "line"
    if shapes.L is not None and line:
        x, densities = bells(shapes, np.array(ax.get_xlim()))
        ax.plot(x, densities.sum(axis=1), color=INK, linewidth=1, linestyle=(0, (4, 2)), zorder=4)
    for k, (mu, alpha) in enumerate(zip(shapes.mu, shapes.opacity, strict=True)):
        ink = colour(k, stage.colours)
        pen: dict[str, Any] = {"color": ink, "alpha": alpha, "zorder": 3}
        wash: dict[str, Any] = {"color": ink, "alpha": 0.13 * alpha, "linewidth": 0, "zorder": 1}
        if shapes.L is not None and line:
            ax.plot(x, densities[:, k], linewidth=2 * size**0.5, **pen)
            if stage.handful:
                ax.fill_between(x, densities[:, k], **wash)
        elif shapes.L is not None and stage.kind == "series":
            ax.axhspan(mu[0] - shapes.L[k, 0, 0], mu[0] + shapes.L[k, 0, 0], **wash)
            ax.axhline(mu[0], linewidth=1.6 * size**0.5, **pen)
        elif shapes.L is not None:
            inner, outer = (ellipse(mu, shapes.L[k], radius) for radius in RADII)
            ax.fill(*inner.T, **wash)
            ax.plot(*inner.T, linewidth=2 * size**0.5, gid=f"ellipse-{k}-{RADII[0]}", **pen)
            ax.plot(*outer.T, linewidth=1, dashes=(4, 2.5), gid=f"ellipse-{k}-{RADII[1]}", **pen)
        _badge(ax, stage, k, mu, alpha, size, pin)
    if stage.borders:
        pairs = borders(shapes.mu, stage.limits)
        for ends in pairs[np.isfinite(pairs).all(axis=(1, 2))]:
            if line:
                ax.axvline(ends[0, 0], color=MUTED, linewidth=1.2)
            else:
                ax.plot(*ends.T, color=MUTED, linewidth=1.2, scalex=False, scaley=False)


def _badge(ax: Axes, stage: Stage, k: int, mu: Array, alpha: float, size: float, pin: bool) -> None:
    low, high = stage.limits.T
    outside = pin and (mu != mu.clip(low, high)).any()
    if outside:
        mu = mu.clip(low + 0.04 * (high - low), high - 0.04 * (high - low))
    if stage.kind == "series":
        where = stage.rows[0] + 1.04 * len(stage.rows), mu[0]
    else:
        where = mu[0], 0 if stage.kind == "line" else mu[1]
    ring: Any = {"boxstyle": "circle,pad=0.22", "fc": "white", "ec": colour(k, stage.colours)}
    ring |= {"alpha": alpha, "linewidth": 1.5, "linestyle": ":" if outside else "-"}
    font: Any = {"fontsize": pt(8) * size**0.4, "fontweight": "bold", "color": INK, "alpha": alpha}
    number = str(numbered(k))
    ax.annotate(number, where, ha="center", va="center_baseline", bbox=ring, zorder=6, **font)


def transitions(ax: Axes, A: Array, colours: Colours) -> None:
    """The matrix A (K, K) as shaded cells, with their numbers if there is room."""
    K = len(A)
    inks = np.array([rgb(colour(k, colours)) for k in range(K)])
    ax.imshow((1 + 0.6 * A[:, :, None] * (inks - 1)).clip(0, 1), aspect="auto")
    width, height = np.multiply(inches(ax), 72 / K)  # of a cell, in points
    size = min(pt(9), width / 2.9, height / 1.2)
    if size >= 5:
        for (j, k), p in np.ndenumerate(A):
            ax.text(k, j, f"{p:.2f}", ha="center", va="center_baseline", color=INK, fontsize=size)
    ax.set_xticks(range(K), numbered(np.arange(K)))
    ax.set_yticks(range(K), numbered(np.arange(K)))
    ax.xaxis.tick_top()
    ax.tick_params(length=0, pad=2, labelsize=min(pt(8), height), labelcolor=MUTED)
    title = _("A: from row\nto column") if width * K < pt(80) else _("A: from row to column")
    ax.set_title(title, color=MUTED, fontsize=pt(8), pad=3)
    ax.spines[:].set(visible=True, color=FAINT)


def transitions_beside(ax: Axes, A: Array | None, colours: Colours) -> None:
    """The matrix, if there is one, just to the right of `ax`."""
    if A is not None:
        width, height = inches(ax)
        side = min(pt(0.36) * len(A), 0.45 * width, 0.8 * height)
        within: Any = ax.transAxes
        corner = ax.figure.dpi_scale_trans + ScaledTranslation(1, 0.1, within)
        transitions(ax.inset_axes((pt(0.3), 0, side, side), transform=corner), A, colours)


def tiles(ax: Axes, stage: Stage, shapes: Shapes, shares: Shares | None) -> None:
    """Each centre as a picture, above some of the pictures that it is most responsible for."""
    assert stage.tile is not None
    (height, width), (low, high) = stage.tile, stage.limits[0]
    tall, cell = max(height / width, 0.25), 1 / MEMBERS  # a centre's picture is 1 wide

    def show(values: Array, k: int, x: float, y: float, side: float) -> None:
        strength = ((values - low) / (high - low)).clip(0, 1).reshape(height, width, 1)
        picture = 0.96 + strength * (rgb(colour(k, stage.colours)) * 0.85 - 0.96)
        box = (x, x + side, y - side * tall, y)
        ax.imshow(picture, extent=box, interpolation="nearest", alpha=shapes.opacity[k])

    for k, mu in enumerate(shapes.mu):
        left = 1.15 * k
        show(mu, k, left, 0, 1)
        heading = f"k = {numbered(k)}"
        ax.text(left + 0.5, 0.04, heading, ha="center", va="bottom", color=INK, fontsize=pt(9))
        members = [] if shares is None else stage.points[shares.gamma.argmax(axis=1) == k]
        for i, member in enumerate(members[: MEMBERS**2]):
            row, column = divmod(i, MEMBERS)
            show(member, k, left + cell * (column + 0.04), -tall * (1.1 + cell * row), cell * 0.92)
    ax.set(xlim=(-0.03, 1.15 * len(shapes.mu) + 0.3), ylim=(-2.12 * tall, 0.25))


def picture(ax: Axes, scene: Scene, frame: Frame, size: float = 1) -> None:
    """The data and the components. At the end, the points that one collapsed onto are ringed."""
    stage, trace = scene.stage, scene.trace
    if stage.kind == "tiles":
        tiles(ax, stage, frame.shapes, frame.shares)
        return
    if stage.kind == "line":
        density_axis(ax, stage, scene.ceiling)
    points(ax, stage, frame.shares, size)
    components(ax, stage, frame.shapes, size)
    if trace.failure and frame.index == len(trace) - 1 and stage.kind != "line":
        x, y = _places(stage, stage.points)[scene.collapsed_onto].T
        ax.scatter(x, y, s=110, facecolors="none", edgecolors=ALARM, linewidths=1, zorder=5)


def curve_axes(ax: Axes, scene: Scene) -> None:
    """Axes for the objective, with the whole run faintly in place."""
    name, sign = scene.trace.model.notation.measure
    values = [sign * step.objective for step in scene.trace]
    ax.plot(np.arange(len(values)) / 2, values, color=FAINT, linewidth=1.5)
    iteration_axis(ax, scene)
    ax.set(ylabel=name, ylim=sorted(sign * limit for limit in scene.curve.limits))
    ax.ticklabel_format(axis="y", useOffset=False)
    if scene.curve.start_is_below:
        start, y = (
            (_("↓ starts at {value}"), 0.03) if sign > 0 else (_("↑ starts at {value}"), 0.92)
        )
        start = start.format(value=signed(values[0], 4))
        ax.text(0.97, y, start, transform=ax.transAxes, ha="right", color=MUTED, fontsize=pt(9))


def iteration_axis(ax: Axes, scene: Scene) -> None:
    """A square-root axis, with those of the curve's ticks whose labels have room."""
    root = (lambda x: np.sign(x) * np.sqrt(abs(x)), lambda x: np.sign(x) * x**2)
    ax.set_xscale("function", functions=root)
    ticks, room = [0], inches(ax)[0] * 72 / pt(9)  # in ems
    for tick in scene.curve.ticks[1:]:
        distance = room * (tick**0.5 - ticks[-1] ** 0.5) / scene.curve.last**0.5
        if distance > 0.7 * len(str(tick)):
            ticks.append(tick)
    ax.set_xticks(ticks)
    ax.set(xlim=(-0.0004 * scene.curve.last, 1.05 * scene.curve.last))
    ax.set_xlabel(_("iteration (square-root scale)") if room > 14 else _("iteration (√)"))


def curve(ax: Axes, scene: Scene, until: int, bound: bool) -> None:
    """The objective, and perhaps the bound, up to frame `until`."""
    frames, words = scene.frames[: until + 1], scene.trace.model.notation
    measure, sign = words.measure
    x = [frame.index / 2 for frame in frames]
    y = [sign * frame.step.objective for frame in frames]
    ax.plot(x, y, color=INK, linewidth=2, label=measure)
    if bound:
        bounds = sign * np.array([frame.bound for frame in frames], dtype=float)
        name = _("lower bound") if sign > 0 else _("upper bound")
        if words.objective_is_bound:
            name = _("γ held")
        ax.plot(x, bounds, color=colour(6), linewidth=1.3, dashes=(3, 1.5), label=name)
    ax.plot(x[-1], y[-1], "o", color=INK, markersize=6, markeredgecolor="white")
    falls = [index for index in scene.trace.falls if index <= frames[-1].index]
    heights = [sign * scene.trace[index].objective for index in falls]
    ax.plot(np.divide(falls, 2), heights, "v", color=ALARM, ms=5)
