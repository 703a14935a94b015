"""Finding out, before any check, how a server is started and which words it speaks."""

from contextlib import suppress

from attrs import evolve

from boardsvc.lab.check.verdicts import EARLY_DEATH, Disturbed, Failure, Skipped
from boardsvc.lab.check.zappy_server.stage import NotListening, Setup, Stage
from boardsvc.lab.check.zappy_server.vocabulary import (
    BY_VARIANT,
    ENGLISH,
    EPITECH,
    FRENCH,
    SCHOOL_42,
    same_words,
)

USUAL_SPEED = 100
# The fastest first. A higher one would starve players on a busy machine.
SPEEDS = (250, USUAL_SPEED, 50)


async def survey(setup: Setup) -> Setup:
    """What is wrong with the server is left for the checks to report."""
    setup = evolve(setup, words=BY_VARIANT.get(setup.like or "", EPITECH))
    if not setup.target.fresh:
        return await _survey_running(setup)
    flags = ("-t", "-f") if setup.like in SCHOOL_42 else ("-f", "-t")
    for freq in SPEEDS:
        heedless = None
        for flag in flags:
            trial = evolve(setup, speed_flag=flag, world=evolve(setup.world, freq=freq))
            stage = Stage(trial)
            try:
                stage.start()
                trial = await _learn_words(stage)
                stage.words = trial.words
                if trial.words.is_42 and not await _runs_at_its_speed(stage):
                    heedless = trial if flag == "-t" else heedless or trial
                elif freq <= USUAL_SPEED or not await _kills_newborns(stage):
                    return trial
                else:
                    heedless = None
                    break
            except NotListening:
                if stage.server.exit is None:  # it hangs, as it would with other arguments
                    return heedless or trial
            finally:
                await stage.close()
        if heedless:  # neither flag is seen to work, and `-t` is the French subjects'
            return heedless
    return evolve(setup, speed_flag=flags[0])


async def _runs_at_its_speed(stage: Stage) -> bool:
    """A French server may pass over `-f` in silence, and run at its default."""
    try:
        reply = await (await stage.gui()).answer("sgt", "sgt")
    except Failure:
        return False
    return reply.numbers == (stage.world.freq,)


async def _kills_newborns(stage: Stage) -> bool:
    """As a server does that works out `126 / f` in whole seconds."""
    try:
        await (await stage.join()).do("Right")
    except Failure as failure:
        return failure.cause == EARLY_DEATH
    except Disturbed:
        pass
    return False


async def _survey_running(setup: Setup) -> Setup:
    stage = Stage(setup)
    stage.start()
    try:
        with suppress(Failure):
            stage.words = (await _learn_greeting(stage)).words
            gui = await stage.gui()
            for request in ("tna", "sgt"):
                with suppress(Failure):
                    await gui.ask(request, request)
            await gui.catch_up()
            teams = setup.world.teams or tuple(gui.world.teams)
            stage.world = evolve(setup.world, teams=teams, freq=gui.world.freq or setup.world.freq)
        stage.setup = evolve(setup, world=stage.world, words=stage.words)
        return await _learn_words(stage)
    finally:
        await stage.close()


async def _learn_greeting(stage: Stage) -> Setup:
    greeting = await (await stage.connect()).line("a greeting")
    french = same_words(greeting, FRENCH["WELCOME"])
    return evolve(stage.setup, words=FRENCH) if french else stage.setup


async def _learn_words(stage: Stage) -> Setup:
    setup = stage.setup
    try:
        setup = await _learn_greeting(stage)
        if setup.words is EPITECH:
            player = await stage.join()
            if await player.do("Right", "ok", "ko") == "ko":
                player.words = ENGLISH
                await player.look()
                return evolve(setup, words=ENGLISH)
    except NotListening:
        raise
    except (Failure, Disturbed, Skipped):
        pass
    return setup
