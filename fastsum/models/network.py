"""A small neural network: one hidden layer of rectified units, and a probability out."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsum.kernels.arrays import Float32s
from fastsum.kernels.jit import kernel, step
from fastsum.kernels.vector import UNITS, rectified_sum

Features = dict[str, NDArray[Any]]  # by name, all of one shape or broadcast to that of the first


class Network(NamedTuple):
    hidden: Float32s  # a row of UNITS weights for each feature, and one of biases
    output: Float32s  # a weight for each unit, and a bias


@step
def evaluate(network: Network, table: Float32s, column: int) -> float:
    """`table` has a row for each feature. A column's result never depends on the others."""
    total = rectified_sum(network.hidden, network.output, table, column, table.shape[1], len(table))
    return 1 / (1 + math.exp(-(total + network.output[UNITS])))


@kernel
def _evaluate_all(network: Network, table: Float32s, results: Float32s) -> None:
    for column in range(len(results)):
        results[column] = evaluate(network, table, column)


def as_rows(features: Features) -> Float32s:
    """With the features along the last axis, though each is contiguous in memory, which is far quicker to fill."""
    columns = list(features.values())
    table = np.empty((len(columns), *columns[0].shape), np.float32)
    for number, column in enumerate(columns):
        table[number] = column
    return table.transpose(*range(1, table.ndim), 0)


def predict(network: Network, rows: Float32s) -> Float32s:
    """A probability for each row of features."""
    if rows.shape[-1] != len(network.hidden) - 1:
        raise ValueError("the model was trained on other features: run `python -m training`")
    results = np.empty(rows.shape[:-1], np.float32)
    _evaluate_all(network, np.ascontiguousarray(rows.reshape(-1, rows.shape[-1]).T), results.reshape(-1))
    return results


def network_of(hidden: Iterable[Iterable[float]], output: Iterable[float]) -> Network:
    return Network(np.array(hidden, np.float32), np.array(output, np.float32))
