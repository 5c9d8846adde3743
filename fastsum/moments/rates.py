"""The one statistical test of the default method."""

import math

import numpy as np

from fastsum.kernels.jit import step, unsigned, wide

PAST = 3000  # places before a burst, in which a word's usual share is measured
UNSEEN = 0.5  # uses, credited to every word's past so that a new word is not infinitely surprising
_LOGS = np.log(np.maximum(np.arange(3 * PAST), 1) / 2)  # of the halves up to any usual count of posts


@step
def _log(number: float) -> float:
    halves = wide(2 * number)
    return (
        _LOGS[unsigned(halves)]
        if (halves == 2 * number) & (unsigned(halves) < unsigned(len(_LOGS)))
        else math.log(number)
    )


@step
def excess(count: float, exposure: float, count_before: float, exposure_before: float) -> float:
    """The log-likelihood ratio of two Poisson rates against one, or 0 unless the rate has risen."""
    if count * exposure_before <= count_before * exposure:
        return 0.0
    pooled = _log(count + count_before) - _log(exposure + exposure_before)
    now, before = _log(count) - _log(exposure), _log(count_before) - _log(exposure_before)
    return max(count * (now - pooled) + count_before * (before - pooled), 0.0)
