"""The one statistical test of the default method."""

import math

from fastsum.kernels.jit import step

PAST = 3000  # places before a burst, in which a word's usual share is measured
UNSEEN = 0.5  # uses, credited to every word's past so that a new word is not infinitely surprising


@step
def excess(count: float, exposure: float, count_before: float, exposure_before: float) -> float:
    """The log-likelihood ratio of two Poisson rates against one, or 0 unless the rate has risen."""
    if count * exposure_before <= count_before * exposure:
        return 0.0
    rate = (count + count_before) / (exposure + exposure_before)
    return count * math.log(count / (exposure * rate)) + count_before * math.log(
        count_before / (exposure_before * rate)
    )
