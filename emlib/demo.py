"""The example that runs through the lessons."""

import numpy as np

from .data.bundled import load_iris
from .data.dataset import Dataset
from .gmm import GMM


def iris_demo() -> tuple[Dataset, GMM]:
    """Iris's sepal length and petal width, and a start that is poor enough to be worth watching."""
    start = GMM(
        pi=np.full(3, 1 / 3), mu=[[4.5, 1.0], [6.5, 0.5], [7.5, 2.5]], Sigma=[0.25 * np.eye(2)] * 3
    )
    return load_iris("sepal_length", "petal_width"), start
