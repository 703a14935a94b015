"""Confidence intervals for measured shares."""

from math import sqrt
from statistics import NormalDist

Z_95 = NormalDist().inv_cdf(0.975)


def wilson(successes: float, trials: int) -> tuple[float, float]:
    """The 95% Wilson interval of a share."""
    share, spread = successes / trials, Z_95**2 / trials
    centre = share + spread / 2
    margin = Z_95 * sqrt(share * (1 - share) / trials + spread / (4 * trials))
    return (centre - margin) / (1 + spread), (centre + margin) / (1 + spread)
