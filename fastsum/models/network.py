"""A small neural network: one hidden layer of rectified units, and a probability out."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsum.kernels.arrays import Float32s
from fastsum.kernels.jit import kernel, step

UNITS = 64  # fixed, so that the compiler keeps them in vector registers
Features = dict[str, NDArray[Any]]  # by name, all of one shape or broadcast to that of the first


class Network(NamedTuple):
    hidden: Float32s  # a row of UNITS weights for each feature, and one of biases
    output: Float32s  # a weight for each unit, and a bias


@step
def evaluate(network: Network, features: Float32s, units: Float32s) -> float:
    """`units` is room for UNITS values. Sums run in one order, so a row's result never depends on other rows."""
    for unit in range(UNITS):
        units[unit] = network.hidden[len(features), unit]
    for feature in range(len(features)):
        value = features[feature]
        for unit in range(UNITS):
            units[unit] += value * network.hidden[feature, unit]
    total = network.output[UNITS]
    for unit in range(UNITS):
        total += max(units[unit], np.float32(0)) * network.output[unit]
    return 1 / (1 + math.exp(-total))


@kernel
def _evaluate_rows(network: Network, rows: Float32s, units: Float32s, results: Float32s) -> None:
    for row in range(len(rows)):
        results[row] = evaluate(network, rows[row], units)


def as_rows(features: Features) -> Float32s:
    """With the features along the last axis."""
    columns = list(features.values())
    rows = np.empty((*columns[0].shape, len(columns)), np.float32)
    for number, column in enumerate(columns):
        rows[..., number] = column
    return rows


def predict(network: Network, rows: Float32s) -> Float32s:
    """A probability for each row of features."""
    if rows.shape[-1] != len(network.hidden) - 1:
        raise ValueError("the model was trained on other features: run `python -m training`")
    results = np.empty(rows.shape[:-1], np.float32)
    _evaluate_rows(network, rows.reshape(-1, rows.shape[-1]), np.empty(UNITS, np.float32), results.reshape(-1))
    return results


def network_of(hidden: Iterable[Iterable[float]], output: Iterable[float]) -> Network:
    return Network(np.array(hidden, np.float32), np.array(output, np.float32))
