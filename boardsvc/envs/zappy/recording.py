"""An episode's record. It is played a second time for that, so that training pays nothing."""

from boardsvc.envs.zappy.episode import Episode
from boardsvc.games.zappy.options import DEFAULT_FREQ
from boardsvc.games.zappy.record import Began, BotsJoined, Event, Streamed, Won
from boardsvc.games.zappy.variants import variant_named
from boardsvc.games.zappy.wire import gui

FRAMES_IN_AN_EVENT = 1000


def events_of(played: Episode) -> list[Event]:
    setup, settings = played.setup, played.setup.world
    guis = gui.GUIWriter(settings.grid, variant_named(setup.like).order)
    episode = Episode(setup, played.seed, guis)
    world = episode.world
    guis.drain()  # the first eggs, which the snapshot holds
    frames = [(0, chunk.decode("latin-1")) for chunk in gui.snapshot(world, DEFAULT_FREQ)]
    reasons: list[tuple[int, str]] = []

    def close_frame() -> None:
        reasons.extend((world.tick, f"why {each.number} gone starved\n") for each in guis.departed)
        if lines := guis.drain():
            frames.append((world.tick, lines.decode("latin-1")))

    episode.on_tick = close_frame
    episode.replay(played.steps)
    close_frame()

    events: list[Event] = [Began(0, settings.width, settings.height, settings.teams, setup.like)]
    events += map(BotsJoined, setup.bots)
    for first in range(0, len(frames), FRAMES_IN_AN_EVENT):
        batch = tuple(frames[first : first + FRAMES_IN_AN_EVENT])
        due = tuple(reason for reason in reasons if reason[0] <= batch[-1][0])
        del reasons[: len(due)]
        events.append(Streamed(batch, due))
    return [*events, Won(world.tick, world.winner.name)] if world.winner else events
