"""The Okey wire: JSON objects with no separator."""
