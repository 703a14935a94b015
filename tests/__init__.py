"""Run by trial. Property tests are seeded, so that a failure repeats."""

import os

from hypothesis import HealthCheck, settings

os.environ["BOARDSVC_NO_MDNS"] = "1"  # no test's server announces itself on the real network

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
