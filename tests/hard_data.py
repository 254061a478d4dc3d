"""Data with known groups. Where there are two, they are the first 100 points and the last 100."""

import numpy as np

GROUPS = np.repeat([0, 1], 100)


def noise(seed, D=2):
    return np.random.default_rng([seed, 7]).standard_normal((200, D))


def blobs(seed=0, apart=6, D=2):
    return noise(seed, D) + apart * GROUPS[:, None]


def beside_loud_noise(seed):
    return noise(seed) * [1, 1000] + np.outer(GROUPS, [8, 0])


def cigars(seed):
    turn = np.array([[1, 1], [-1, 1]]) / np.sqrt(2)
    return (noise(seed) * [10, 0.3] + np.outer(GROUPS, [0, 3])) @ turn


def three_blobs(seed, N=300):
    """Three clear groups: X, the true groups, and the generator."""
    rng = np.random.default_rng(seed)
    z = np.arange(N) % 3
    return np.array([[0, 0], [6, 0], [3, 6.0]])[z] + rng.normal(size=(N, 2)), z, rng


def round_groups(seed, D, centres, widths, sizes):
    """X (N, D) and the true groups. The centres are 0 in any columns that they leave out."""
    z = np.repeat(np.arange(len(sizes)), sizes)
    centres = np.reshape(centres, (len(sizes), -1))
    X = np.array(widths)[z, None] * np.random.default_rng(seed).normal(size=(len(z), D))
    X[:, : centres.shape[1]] += centres[z]
    return X, z


UNEQUAL_WIDTHS = {  # arguments for round_groups
    "three narrow beside a wide": (1, [0, 50, 52, 54], [10, 0.2, 0.2, 0.2], [200, 50, 50, 50]),
    "a thousand times as wide": (2, [0, 5000, 5010], [1000, 1, 1], [200, 50, 50]),
    "in ten columns": (10, [0, 60, 72], [10, 1, 1], [150, 70, 70]),
    "two wide and a narrow": (8, [0, 90, 200], [10, 10, 1], [150, 150, 150]),
}
