"""The Okey bot. `brain` decides; the other modules measure hands for it."""
