"""When work runs: timers, background tasks and a fair share of the reactor."""
