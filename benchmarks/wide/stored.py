"""A scene of the journal: lists, searches and upkeep."""

from benchmarks.history import fill
from benchmarks.servers import Server


def history(watch, scale, folder):
    """1,000 stored matches, and 10,000"""
    data = fill(folder / "data", 1000 * scale, 10 * scale)
    with Server("--data", data):  # it brings the journal up to today's format
        pass
    with Server("--data", data) as watch.server:
        watch.get("a page", "/api/v1/matches?limit=50", grows=False)
        watch.page("a page", "/history", "main a[href^='#/match/']", grows=False)
        watch.get("a search by name", "/api/v1/matches?limit=50&name=nobody")
        watch.command("matches --limit 1", "matches", "--data", data, "--limit", 1, grows=False)
        watch.command("export one", "export", "--data", data, 11, grows=False)
        watch.command("backup", "backup", "--data", data, folder / "backup")
    watch.command("restore", "restore", "--data", folder / "restored", folder / "backup")
