"""The whole server in memory, on a virtual clock, with clients and faults that Hypothesis picks."""
