"""The data sets that come with the lessons. docs/data.md credits their sources."""

from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from ..text.language import N_
from .checks import as_choice
from .dataset import Dataset

# Pictures, tables and remarks show these in the language in use.
WORDS = (
    N_("sepal_length"), N_("sepal_width"), N_("petal_length"), N_("petal_width"), N_("setosa"),
    N_("versicolor"), N_("virginica"), N_("eruptions"), N_("waiting"), N_("duration"), N_("min"),
    N_("ozone"), N_("solar"), N_("wind"), N_("temperature"), N_("stretchratio"), N_("tuned"),
)  # fmt: skip


def _read(name: str) -> tuple[tuple[str, ...], NDArray[np.str_]]:
    header, *lines = (files("emlib.data") / name).read_text(encoding="utf-8").splitlines()
    return tuple(header.split(",")), np.array([line.split(",") for line in lines])


def load_iris(*columns: str) -> Dataset:
    """150 irises, 50 of each of three species, measured in cm (Anderson 1935, Fisher 1936).

    Choose from sepal_length, sepal_width, petal_length and petal_width; no names gives all four.
    """
    names, cells = _read("iris.csv")
    iris = Dataset(
        cells[:, :4].astype(float), names[:4], cells[:, 4], ("cm",) * 4, translated=WORDS
    )
    return iris.select(*columns) if columns else iris


def load_faithful(*columns: str) -> Dataset:
    """272 eruptions of the Old Faithful geyser, in minutes (Härdle 1991).

    The columns are eruptions (how long one lasted) and waiting (the time to the next).
    """
    return _measurements("faithful.csv", ("min", "min"), columns)


def load_geyser(*columns: str) -> Dataset:
    """299 eruptions of Old Faithful in time order, in minutes (Azzalini and Bowman 1990).

    The columns are waiting (the time before an eruption) and duration (how long it lasted).
    """
    return _measurements("geyser.csv", ("min", "min"), columns)


def load_airquality(*columns: str) -> Dataset:
    """153 days in New York in 1973, with NaN for 44 missing values (Chambers et al. 1983).

    Choose from ozone, solar (radiation), wind and temperature.
    """
    return _measurements("airquality.csv", ("ppb", "langley", "mph", "°F"), columns)


def load_tone(*columns: str) -> Dataset:
    """150 trials in which a musician tuned an octave (Cohen 1980).

    The columns are stretchratio (of the overtones played) and tuned (the ratio that was set).
    """
    return _measurements("tone.csv", (), columns)


def _measurements(file: str, units: tuple[str, ...], columns: tuple[str, ...]) -> Dataset:
    names, cells = _read(file)
    X = np.where(cells == "", "nan", cells).astype(float)
    data = Dataset(X, names, units=units, translated=WORDS)
    return data.select(*columns) if columns else data


def load_digits(*digits: int) -> Dataset:
    """Handwritten digits as 8 × 8 patterns of 0s and 1s (Alpaydin and Kaynak 1998).

    Choose from 0 to 9, with about 180 of each; no digits gives 2, 3 and 4, as in PRML 9.3.3.
    """
    _, cells = _read("digits.csv")
    wanted = [as_choice(str(digit), "digit", list("0123456789")) for digit in digits or (2, 3, 4)]
    labels, pixels = cells[np.isin(cells[:, 0], wanted)].T
    bits = np.unpackbits(np.frombuffer(bytes.fromhex("".join(pixels)), np.uint8))
    names = tuple(f"pixel_{row}_{column}" for row, column in np.ndindex(8, 8))
    return Dataset(
        bits.reshape(-1, 64).astype(float), names, labels.astype(int), image_shape=(8, 8)
    )
