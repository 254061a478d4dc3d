"""The arithmetic of forward–backward: long chains of matrix products, in few calls to NumPy."""

from collections.abc import Callable
from functools import reduce
from math import ceil, isqrt

import numpy as np

from .numerics import Array

Product = Callable[[Array, Array], Array]  # of two stacks of matrices


def chain(v: Array, M: Array, times: Product) -> Array:
    """v, v M_1, v M_1 M_2, and so on: v (…, K), M (N, …, K, K) -> (N + 1, …, K).

    Multiplying neighbours in pairs halves the chain, so NumPy is called log N times, not N.
    """
    result = np.empty((len(M) + 1, *v.shape))
    result[0] = v
    if len(M):
        result[::2] = chain(v, times(M[:-1:2], M[1::2]), times)
        result[1::2] = times(result[:-1:2, ..., None, :], M[::2])[..., 0, :]
    return result


def log_product(log_a: Array, log_b: Array) -> Array:
    """ln (a b), from ln a and ln b. This is slow, but no entry is too small for it."""
    terms = (log_a[:, :, [j]] + log_b[:, [j], :] for j in range(log_a.shape[2]))
    return reduce(np.logaddexp, terms)


def scaled_product(a: Array, b: Array) -> Array:
    """a b, scaled so that its entries sum to 1."""
    product = a @ b
    product /= np.einsum("...ij->...", product)[..., None, None]
    return product


def scaled_alpha_and_beta(first: Array, A: Array, emission: Array) -> tuple[Array, Array]:
    """α (13.36) and β (13.38), each (K, N), with every step's column scaled to sum to 1.

    `first` (K,) is α at the first step, and `emission` (K, N − 1) is for the steps after it. The
    series is cut into blocks that advance side by side, so one product with A moves them all.
    """
    K, moves = emission.shape
    length = isqrt(moves) // 4 + 1
    blocks = ceil(moves / length)
    padded = np.ones((K, blocks * length))  # steps at which nothing is observed change nothing
    padded[:, :moves] = emission
    by_step = padded.reshape(K, blocks, length).transpose(2, 0, 1).copy()  # (length, K, blocks)

    across = _across_blocks(A, by_step)
    alpha, beta = np.empty((2, length + 1, K, blocks))
    last = np.full(K, 1 / K)  # β at the last step
    # One chain carries α forwards from block to block, and another beside it carries β backwards.
    both_ways = np.stack([across, across[::-1].mT], axis=1)
    at_joins = chain(np.stack([first, last]), both_ways, scaled_product)[:-1]
    alpha[0], beta[-1] = at_joins[:, 0].T, at_joins[::-1, 1].T
    for n in range(length):
        forward = by_step[n] * (A.T @ alpha[n])
        alpha[n + 1] = forward / forward.sum(axis=0)
        backward = A @ (by_step[-1 - n] * beta[-1 - n])
        beta[-2 - n] = backward / backward.sum(axis=0)

    def in_order(values: Array) -> Array:
        return values.transpose(1, 2, 0).reshape(K, -1)[:, :moves]

    alpha = np.column_stack([first, in_order(alpha[1:])])
    beta = np.column_stack([in_order(beta[:-1]), last])
    return alpha, beta


def _across_blocks(A: Array, by_step: Array) -> Array:
    """The matrix that takes α from each block's start to its end, up to scale: (blocks, K, K)."""
    _, K, blocks = by_step.shape
    across = np.eye(K)[:, :, None].repeat(blocks, axis=2)  # (state now, state at the start, block)
    for emission in by_step:
        across = (A.T @ across.reshape(K, -1)).reshape(K, K, blocks)
        across *= emission[:, None, :]
        across /= across.sum(axis=(0, 1))
    return across.T
