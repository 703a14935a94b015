"""Tools that run and judge other people's programs."""
