"""Many seeded Zappy worlds, to compare teams."""
