"""Run by trial. Property tests are seeded, so that a failure repeats."""

import os
import signal

from hypothesis import HealthCheck, settings

os.environ["BOARDSVC_NO_MDNS"] = "1"  # no test's server announces itself on the real network

# A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
