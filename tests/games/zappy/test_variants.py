"""`--zappy-like`: the two references and the French wire, and the warnings that point to them."""

from twisted.internet.interfaces import ITCPTransport
from twisted.trial.unittest import SynchronousTestCase
from zope.interface import alsoProvides

from boardsvc.core.connection.inspector import NoteKind
from boardsvc.games.zappy.protocol.connection import ZappyFactory
from boardsvc.games.zappy.rules.grid import Orientation
from boardsvc.games.zappy.variants import VARIANTS
from boardsvc.games.zappy.wire.dialect import Dialect
from tests.games.zappy.mirror import Mirror, truth
from tests.games.zappy.served import ONE_TILE, ZappyServer, lines
from tests.games.zappy.test_in_process import play_to_the_end

REFERENCES = ("older", "newer")
NOTHING = (0,) * 7


class Scene:
    """Two players on a bare 10×10 map with no eggs in sight: one on (5, 5) and one on (5, 3)."""

    def __init__(self, like=None, *flags):
        flags += ("--zappy-like", like) if like else ()
        size = ("--zappy-width", 10, "--zappy-height", 10, "--zappy-slots", 1)
        self.server = ZappyServer(*size, *flags)
        self.world = world = self.server.live.world
        self.ai, self.other = self.server.ai("red"), self.server.ai("blue")
        world.set_hunger(False)
        world.land.set_refills(False)
        for tile in range(100):
            world.land.lay_out(tile, NOTHING)
        for number, y in enumerate((5, 3)):
            self.move(number, 5, y)
            world.players[number].facing = Orientation.NORTH
        self.gui = self.server.gui()

    def move(self, number, x, y):
        self.world.land.move(self.world.players[number], self.world.tile_at(x, y))

    def put(self, x, y, *pile):
        self.world.land.lay_out(self.world.tile_at(x, y), (*pile, *NOTHING[len(pile) :]))

    def ask(self, text, ticks=7):
        self.server.live.flush()
        self.gui.read()
        self.ai.send(f"{text}\n")
        self.server.tick(ticks)
        return lines(self.ai)


def warnings(client):
    return [
        content for _, kind, content, _ in client.protocol.trace.notes if kind is NoteKind.WARNING
    ]


class ReferenceTests(SynchronousTestCase):
    def test_a_broadcast_is_one_word_or_stands_in_quotes(self):
        for like in REFERENCES:
            scene = Scene(like)
            for text in ("two words", '"a b" c', 'a"b', "'a b'", '{"a":1}', "a\tb"):
                self.assertEqual(scene.ask(f"Broadcast {text}", 6), [])
                scene.server.tick(1)
                self.assertEqual((lines(scene.ai), lines(scene.other)), (["ko"], []))
                self.assertEqual(scene.ai.refusals[-1][0], "broadcast-words")
            for text, heard in [('"two words"', '"two words"'), (" a ", "a"), ("a:1,b", "a:1,b")]:
                self.assertEqual(scene.ask(f"Broadcast {text}"), ["ok"])
                self.assertEqual(lines(scene.other)[0].partition(", ")[2], heard)

    def test_a_carriage_return_is_refused_by_name(self):
        scene = Scene("newer")
        self.assertEqual(scene.ask("Right\r"), ["ko"])
        self.assertIn("carriage return", scene.ai.refusals[-1][1])
        self.assertIn("carriage return", scene.server.greeted("red\r").refusals[0][1])

    def test_a_burst_of_commands_gets_as_many_replies_as_there(self):
        for flags, expected in [
            ([None], [10, 10, 10]),
            (["older"], [15, 20, 35]),
            (["newer"], [15, 20, 35]),
            (["newer", "--zappy-queue", 10], [10, 10, 10]),
        ]:
            scene = Scene(*flags)
            bursts = ["\n".join(["Right"] * count) for count in (15, 30, 60)]
            self.assertEqual([len(scene.ask(burst, 500)) for burst in bursts], expected)

    def test_eject_with_nobody_there(self):
        for flags, reply in [
            (["older"], "ok"),
            (["older", "--zappy-look-eggs"], "ko"),
            (["newer"], "ko"),
        ]:
            self.assertEqual(Scene(*flags).ask("Eject"), [reply])

    def test_they_break_only_eggs_that_are_shown_and_list_them_last(self):
        for like, pushed, broken in [("older", "pex 0", "edi 2"), ("newer", "pex #0", "edi #2")]:
            hidden, shown = Scene(like), Scene(like, "--zappy-look-eggs")
            shown.put(5, 5, 1)
            self.assertEqual(shown.ask("Fork\nLook", 49), ["ok", "[ player food egg,,, ]"])
            hidden.ask("Fork", 42)
            for scene, told in [(hidden, [pushed]), (shown, [broken, pushed])]:
                self.assertEqual((scene.ask("Eject"), lines(scene.gui)), (["ok"], told))

    def test_an_egg_of_the_older_matures_after_600_ticks_unless_a_flag_says_otherwise(self):
        scene = Scene("older")
        self.assertEqual(scene.ask("Fork", 641) + scene.ask("Connect_nbr", 1), ["ok", "0"])
        self.assertEqual((lines(scene.gui), scene.ask("Connect_nbr")), (["eht 2"], ["1"]))
        for flags in (["newer"], ["older", "--zappy-hatch", 0]):
            self.assertEqual(Scene(*flags).ask("Fork\nConnect_nbr", 42), ["ok", "1"])

    def test_on_the_older_y_grows_to_the_north(self):
        scene = Scene("older")
        scene.put(4, 6, 0, 1)
        scene.put(6, 6, 1)
        self.assertEqual(scene.ask("Look"), ["[ player, linemate,, food ]"])
        scene.ask("Broadcast a")
        self.assertEqual(lines(scene.other), ["message 1, a"])
        scene.ask("Forward")
        self.assertEqual(lines(scene.gui), ["ppo 0 5 6 1"])

    def test_on_the_older_a_death_gives_its_slot_back(self):
        for like, slots in [("older", 1), ("newer", 0)]:
            server = ZappyServer("--zappy-like", like, "--zappy-slots", 2)
            server.ai()
            server.ai().hang_up()
            self.assertEqual(server.live.world.teams["red"].free_slots, slots)

    def test_level_3_takes_no_sibur(self):
        for like, result in [("newer", ["Elevation underway", "Current level: 3"]), (None, ["ko"])]:
            scene = Scene(like)
            scene.move(1, 5, 5)
            scene.put(5, 5, 0, 1, 1)
            for player in scene.world.players.values():
                scene.world.set_level(player, 2)
            self.assertEqual(scene.ask("Incantation", 300), result)

    def test_guis_get_the_variants_dialect_unless_a_flag_chooses(self):
        for flags, told in [
            (["older"], "ppo 0 5 5 2"),
            (["newer"], "ppo #0 5 5 2"),
            (["newer", "--zappy-dialect", "bare"], "ppo 0 5 5 2"),
        ]:
            scene = Scene(*flags)
            scene.ask("Right")
            scene.gui.send("sst 50\n")
            self.assertEqual(lines(scene.gui), [told, "sgt 50"])


class FrenchTests(SynchronousTestCase):
    def test_a_conversation(self):
        scene = Scene("42")
        self.assertEqual(scene.server.connect().read(), b"BIENVENUE\n")
        scene.put(5, 5, 1)
        scene.put(4, 4, 0, 0, 0, 1)
        scene.put(5, 4, 0, 0, 0, 0, 0, 2)
        scene.move(1, 4, 4)
        stones = "linemate 0, deraumere 0, sibur 0, mendiane 0, phiras 0, thystame 0"
        for command, reply in [
            ("voir", "{nourriture, joueur sibur, phiras phiras, }"),
            ("prend nourriture", "ok"),
            ("inventaire", f"{{nourriture 10, {stones}}}"),
            ("pose linemate", "ko"),
            ("connect_nbr", "0"),
            ("Forward", "ko"),
            ("broadcast deux mots", "ok"),
            *((move, "ok") for move in ("avance", "droite", "gauche")),
        ]:
            self.assertEqual(scene.ask(command), [reply])
        self.assertEqual(lines(scene.other), ["message 6,deux mots"])
        scene.server.shut_down()
        self.assertEqual(lines(scene.ai), ["mort"])

    def test_guis_hear_of_an_event_before_its_effects(self):
        scene = Scene("42")
        scene.move(1, 5, 5)
        scene.ask("expulse")
        self.assertEqual(lines(scene.other), ["deplacement 5"])
        self.assertEqual(lines(scene.gui), ["pex #0", "ppo #1 5 4 1"])
        scene.put(5, 5, 0, 1)
        self.assertEqual(scene.ask("incantation", 300), ["elevation en cours", "niveau actuel : 2"])
        self.assertEqual(
            lines(scene.gui), ["pic 5 5 1 #0", "pie 5 5 1", "plv #0 2", "bct 5 5 0 0 0 0 0 0 0"]
        )

    def test_an_egg_hatches_and_starves_unless_a_client_takes_it(self):
        scene = Scene("42")
        scene.ask("fork\nfork", 684)
        self.assertEqual(lines(scene.gui)[-2:], ["eht #2", "eht #3"])
        scene.server.ai()
        hatched, born, _ = lines(scene.gui)
        self.assertEqual((hatched[:5], born[:7]), ("ebo #", "pnw #2 "))
        scene.server.tick(1260)
        self.assertEqual(lines(scene.gui), [f"edi #{5 - int(hatched[5:])}"])

    def test_a_new_gui_gets_the_map_by_rows_and_every_player_before_the_rest(self):
        gui = Scene("42").server.connect()
        gui.send("GRAPHIC\n")
        told = lines(gui)
        self.assertEqual([line[:7] for line in told[3:5]], ["bct 0 0", "bct 1 0"])
        self.assertEqual([line[:6] for line in told[105:108]], ["pnw #0", "pnw #1", "pin #0"])

    def test_a_gui_may_say_graphical_unless_a_team_has_that_name(self):
        for flags, answer in [
            (["--zappy-like", "42"], "msz 20 20"),
            (["--zappy-like", "42", "--zappy-teams", "GRAPHICAL"], "5"),
            ([], "ko"),
        ]:
            client = ZappyServer(*flags).connect()
            client.send("GRAPHICAL\n")
            self.assertEqual(lines(client)[1], answer)

    def test_its_other_forms(self):
        self.assertTrue(Scene("42-ticks").ask("inventaire")[0].startswith("{nourriture 1134, "))
        scene = Scene("42-english")
        self.assertEqual(scene.ask("advance\nsee", 14), ["ok", "{, , player, }"])


class EpitechFrenchTests(SynchronousTestCase):
    """The expected bytes are those of Epitech's French server."""

    def test_lists_have_a_space_before_each_word_and_food_counts_the_meal_under_way(self):
        scene = Scene("epitech-french")
        scene.put(5, 5, 1, 1)
        scene.put(5, 4, 1)
        scene.server.advance(0.1)
        scene.ai.read()
        stones = "linemate 0,deraumere 0,sibur 0,mendiane 0,phiras 0,thystame 0"
        self.assertEqual(
            scene.ask("voir\ninventaire", 8),
            ["{ joueur nourriture linemate,, nourriture,}", f"{{nourriture 10,{stones}}}"],
        )

    def test_case_and_extra_words_are_forgiven(self):
        scene = Scene("epitech-french")
        scene.server.advance(0.1)
        scene.ai.read(), scene.other.read()
        asked = "DROITE\ngauche x\r\npose Nourriture\nBroadcast Two  words\nprend\nbroadcast"
        self.assertEqual(scene.ask(asked, 28), ["ok", "ok", "ok", "ok", "ko", "ko"])
        self.assertEqual(lines(scene.other), ["message 5,Two  words"])

    def test_the_slots_and_the_size_come_apart_and_later_replies_at_once(self):
        server = ZappyServer("--zappy-like", "epitech-french")
        ai = server.connect()
        ai.send("red\nconnect_nbr\n")
        self.assertEqual(ai.read(), b"BIENVENUE\n5\n")
        server.advance(0.06)
        self.assertEqual(ai.read(), b"20 20\n5\n")
        for _ in range(2):
            ai.send("connect_nbr\n")
            self.assertEqual(ai.read(), b"5\n")

    def test_a_command_takes_all_its_time_from_the_moment_that_it_came(self):
        server = ZappyServer("--zappy-like", "epitech-french", "--zappy-freq", 1)
        ai = server.ai()
        server.advance(0.7)
        ai.read()
        ai.send("inventaire\ninventaire\n")
        for _ in range(2):
            server.advance(0.999)
            self.assertEqual(ai.read(), b"")
            server.advance(0.001001)
            self.assertEqual(len(lines(ai)), 1)
        server.advance(1260)
        self.assertEqual((lines(ai), ai.closed), (["mort"], True))

    def test_an_unknown_or_full_team_is_hung_up_on_and_a_death_frees_a_slot(self):
        server = ZappyServer("--zappy-like", "epitech-french", "--zappy-slots", 2)
        first, _ = server.ai(), server.ai()
        for team in ("green", "red"):
            ai = server.connect()
            ai.send(f"{team}\n")
            self.assertEqual((lines(ai), ai.closed), (["BIENVENUE", "ko"], True))
        first.hang_up()
        self.assertEqual(server.live.world.teams["red"].free_slots, 1)

    def test_a_gui_gets_bare_numbers_and_only_the_eggs_that_players_lay(self):
        server = ZappyServer("--zappy-like", "epitech-french", *ONE_TILE, "--zappy-slots", 1)
        gui = server.connect()
        gui.send("GRAPHIC\n")
        server.ai().send("expulse\nfork\n")
        server.tick(650)
        server.ai()
        told = [line for line in lines(gui) if line[:3] not in ("bct", "pin")]
        self.assertEqual(
            [line[:5] for line in told],
            [
                *["BIENV", "msz 1", "sgt 1", "tna r", "tna b"],
                *["pnw 0", "pfk 0", "enw 2", "eht 2", "ebo 2", "pnw 1"],
            ],
        )


class EveryVariantTests(SynchronousTestCase):
    def test_the_bots_win_and_both_a_gui_and_the_record_hold_the_truth(self):
        for like, variant in VARIANTS.items():
            server = ZappyServer("--zappy-like", like, "--zappy-width", 6, "--zappy-height", 6)
            gui = server.connect()
            gui.read()
            gui.send("GRAPHIC\n")
            server.live.fill_with_bots()
            self.assertEqual(play_to_the_end(server), "blue", like)
            world = truth(server.live.world)
            seen = Mirror(variant.dialect).feed(gui.read()).state
            self.assertEqual(seen, truth(server.live.world, variant.dialect != "hash"), like)
            export = server.request("GET", "/api/v1/matches/1/export").body
            self.assertEqual(Mirror("table").feed(export).state, world, like)

    def test_guis_of_every_dialect_watch_one_world_together(self):
        server = ZappyServer()
        guis = {}
        for dialect in Dialect:
            factory = ZappyFactory(server.connections, server.game.worlds, dialect)
            guis[dialect] = gui = server.connect(factory=factory)
            self.assertEqual(gui.read(), b"BIENVENUE\n" if dialect.is_french else b"WELCOME\n")
            gui.send("GRAPHIC\n")
        server.win()
        for dialect, gui in guis.items():
            expected = truth(server.live.world, dialect != "hash")
            self.assertEqual(Mirror(dialect).feed(gui.read()).state, expected)


class WarningTests(SynchronousTestCase):
    def test_what_a_reference_would_refuse_works_and_is_warned_of_once(self):
        for line, cause in [("Broadcast two words", "one word"), ("Right\r", "carriage return")]:
            scene = Scene()
            self.assertEqual(scene.ask(f"{line}\n{line}", 14), ["ok", "ok"])
            [(code, reason)] = warnings(scene.ai)
            self.assertEqual(code, "reference-refuses")
            self.assertRegex(reason, f"{cause}.*--zappy-like")

    def test_a_command_of_another_language_names_its_variant(self):
        for line, like in [("prend nourriture", "42"), ("advance", "42-english")]:
            scene = Scene()
            self.assertEqual(scene.ask(line), ["ko"])
            self.assertRegex(warnings(scene.ai)[0][1], f"--zappy-like {like}$")

    def test_a_slip_or_a_line_that_all_take_is_no_cause(self):
        default, french = Scene(), Scene("42")
        default.ask('fork\nBroadcast "a b"\nBroadcast a\n Right ', 50)
        french.ask("broadcast a b\navance\r\nprend or", 50)
        self.assertEqual(warnings(default.ai) + warnings(french.ai), [])

    def leave_after_a_move(self, seconds, *flags):
        scene = Scene(None, *flags)
        alsoProvides(scene.gui.transport, ITCPTransport)
        scene.server.advance(60)
        scene.ask("Right")
        scene.server.advance(seconds)
        scene.ask("Left")
        scene.gui.hang_up()
        return warnings(scene.gui)

    def test_a_gui_that_hangs_up_just_after_its_first_line_of_a_kind(self):
        [(_, reason)] = self.leave_after_a_move(0.1)
        self.assertRegex(reason, "after `ppo 0 5 5 2`.*--zappy-like")
        self.assertEqual(self.leave_after_a_move(5), [])
        self.assertEqual(self.leave_after_a_move(0.1, "--zappy-dialect", "bare"), [])
