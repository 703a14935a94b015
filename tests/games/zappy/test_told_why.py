"""What a client, the log and a spectator learn of why a player failed."""

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.lifecycle import NO_WINNER
from boardsvc.games.zappy.match import story
from boardsvc.games.zappy.match.controls import Controls
from boardsvc.games.zappy.match.post_mortem import post_mortem
from tests.games.zappy.served import ONE_TILE, ZappyServer, lines
from tests.games.zappy.test_variants import Scene
from tests.support.memory import OPERATOR


def as_operator(server, method, path, body=b""):
    return server.request(method, f"/api/v1/{path}", body, OPERATOR)


def told(server, after=0):
    return server.get(f"/api/v1/zappy/story?match=1&after={after}")["lines"]


class EndingTests(SynchronousTestCase):
    def test_an_ai_whose_match_the_operator_ends_gets_dead(self):
        server = ZappyServer()
        ai = server.ai()
        as_operator(server, "POST", "operator/matches/1/stop")
        self.assertEqual((lines(ai), ai.closed), (["dead"], True))
        self.assertEqual(server.get("/api/v1/matches/1")["headline"], NO_WINNER)

    def test_a_dropped_client_gets_no_refusal_of_a_line_that_it_never_sent(self):
        server = ZappyServer()
        ai, gui, silent = server.ai(), server.gui(), server.connect()
        silent.read()
        for client, last in [
            (gui, ["smg the operator closed this connection"]),
            (ai, ["dead"]),
            (silent, []),
        ]:
            as_operator(server, "POST", f"operator/clients/{client.protocol.trace.id}/drop")
            self.assertEqual(lines(client), last)

    def test_a_hidden_byte_is_named_wherever_it_stands(self):
        server = ZappyServer()
        for greeting, line, reply, name in [
            ("red", "Forward\0", "ko", "NUL"),
            ("red", "\0Forward", "ko", "NUL"),
            ("red", "Forward \0", "ko", "NUL"),
            ("red", "Take food\0", "ko", "NUL"),
            ("red", "Take\N{NO-BREAK SPACE}food", "ko", "no-break space"),
            ("GRAPHIC", "msz\0", "suc", "NUL"),
            ("GRAPHIC", "bct 1 1\0", "sbp", "NUL"),
            ("red\0", "\ufeffred", "ko", "byte order mark"),
            ("\ufeffred", "GRAPHIC\0", "ko", "NUL"),
        ]:
            client = server.greeted(greeting)
            client.send(f"{line}\n")
            server.tick(7)
            self.assertEqual(lines(client), [reply])
            self.assertIn(name, client.refusals[-1][1])
            client.hang_up()


class PostMortemTests(SynchronousTestCase):
    def spoil(self, command, level=1):
        """Player 0 casts on tick 0, and player 1 comes to its tile with a command."""
        scene = Scene()
        scene.put(5, 5, 0, 1)
        scene.ask("Incantation", 10)
        scene.move(1, 5, 5)
        scene.other.send(f"{command}\n")
        scene.server.tick(290)
        return scene

    def test_a_failed_ritual_names_who_took_the_stone(self):
        [(code, reason)] = self.spoil("Take linemate").ai.refusals
        self.assertEqual(code, "ritual-spoiled")
        self.assertRegex(reason, "1 more linemate.*player 1 of blue took linemate on tick 17$")

    def test_or_who_ejected(self):
        [(_, reason)] = self.spoil("Eject").ai.refusals
        self.assertRegex(reason, "player 1 of blue ejected player 0 of red on tick 17$")

    def test_or_who_left_but_not_a_stone_that_was_spare(self):
        scene = Scene()
        scene.move(1, 5, 5)
        scene.put(5, 5, 0, 2, 1, 1)
        for player in scene.world.players.values():
            scene.world.set_level(player, 2)
        scene.ask("Incantation", 10)
        scene.put(5, 5, 0, 1, 1, 1)
        scene.other.hang_up()
        scene.server.tick(290)
        self.assertRegex(scene.ai.refusals[0][1], "ends; player 1 of blue disconnected on tick 10$")

    def test_a_birth_is_no_meal(self):
        server = ZappyServer()
        server.ai()
        told = post_mortem(server.live.world.player(0), server.live.setup.variant.parser)
        self.assertEqual(told, "it never ate; it never took food; it finished no command")

    def test_a_death_gives_the_last_meal_and_commands(self):
        server = ZappyServer("--zappy-width", 1, "--zappy-height", 1)
        ai = server.ai()
        ai.send("Left\nTake food\nlook\nBroadcast \x1b\nRight\nLook\n")
        server.tick(1386)
        self.assertEqual(lines(ai)[-1], "dead")
        self.assertEqual(ai.protocol.trace.name, "player 0 of red")
        self.assertEqual(
            ai.refusals[-1][1].split("; ")[2:],
            [
                "its last meal was on tick 1260",
                "it last took food on tick 14",
                "its last commands were `Take food` on tick 14, a refused line (unknown-command) "
                "on tick 14, `Broadcast \\x1b` on tick 21, `Right` on tick 28, `Look` on tick 35",
            ],
        )

    def test_the_story_and_the_record_hold_the_reasons_and_no_gui_gets_them(self):
        scene = self.spoil("Take linemate")
        server, reason = scene.server, scene.ai.refusals[0][1]
        Controls(server.live).kill(0)
        scene.other.hang_up()
        server.advance(2)
        whys = [
            [300, f"why 0 ritual {reason}"],
            [300, "why 0 gone killed"],
            [300, "why 1 gone disconnected"],
        ]
        self.assertEqual([line[1:] for line in told(server) if line[2].startswith("why")], whys)
        events = server.get("/api/v1/matches/1/events")["events"]
        stored = [[tick, text[:-1]] for event in events for tick, text in event.get("reasons", ())]
        self.assertEqual(stored, whys)
        export = server.request("GET", "/api/v1/matches/1/export").body
        self.assertNotIn(b"why", export + scene.gui.read())

    def test_chatter_pushes_nothing_else_out_of_the_story(self):
        self.patch(story, "MAX_OF_A_KIND", 2)
        scene = Scene()
        scene.ask("Broadcast a\nBroadcast b\nBroadcast c", 21)
        self.assertEqual([text[:5] for *_, text in told(scene.server)[:2]], ["pnw #"] * 2)
        self.assertEqual(told(scene.server, after=2), [[4, 14, "pbc 0 b"], [5, 21, "pbc 0 c"]])

    def test_a_living_players_story_outlasts_any_number_of_others(self):
        scene = Scene()
        scene.ask("Broadcast mine\nIncantation", 7)
        before = [line for line in told(scene.server) if line[2][4:6] in ("0 ", "#0")]
        scene.other.hang_up()
        for _ in range(600):
            other = scene.server.ai("blue")
            other.send("Incantation\n")
            other.hang_up()
        after = told(scene.server)
        self.assertEqual([line for line in after if line in before], before)
        self.assertIn("pbc 0 mine", [text for *_, text in before])
        self.assertEqual(sum(" gone " in text for *_, text in after), story.MAX_GONE)

    def test_a_player_whom_the_operator_dropped_did_not_disconnect(self):
        scene = Scene()
        as_operator(scene.server, "POST", f"operator/clients/{scene.ai.protocol.trace.id}/drop")
        self.assertEqual(told(scene.server)[-1][2], "why 0 gone dropped")

    def test_a_team_tallies_its_time_and_its_food(self):
        server = ZappyServer(*ONE_TILE)
        ai = server.ai()
        ai.send("Take food\nLook\nLook\nIncantation\nInventory\n")
        server.tick(400)
        ai.hang_up()
        tally = server.live.world.teams["red"].tally
        self.assertEqual(
            {kind.__name__: ticks for kind, ticks in tally.ticks.items()},
            {"Take": 7, "Look": 14, "Incantation": 300, "Inventory": 1},
        )
        self.assertEqual((tally.lived, tally.food_taken, tally.food_eaten), (400, 1, 3))


class WorldTests(SynchronousTestCase):
    def test_a_control_that_names_an_ended_world_leaves_the_next_alone(self):
        server = ZappyServer()
        as_operator(server, "POST", "operator/matches/1/stop")
        for match, status, paused in [(1, 409, False), (2, 200, True)]:
            reply = as_operator(server, "PATCH", f"zappy/world?match={match}", b"paused=true")
            self.assertEqual((reply.status, server.live.clock.paused), (status, paused))
        self.assertEqual(server.request("GET", "/api/v1/zappy/story?match=1").status, 409)

    def test_the_teams_are_the_participants_and_the_headline_names_the_winner(self):
        server = ZappyServer("--zappy-bots", "blue")
        server.win()
        match = server.get("/api/v1/matches/1")
        self.assertEqual(match["headline"], "red won: red v blue on 20×20")
        self.assertEqual(
            match["participants"],
            [
                {"seat": "red", "name": "red", "bot": False, "score": 1},
                {"seat": "blue", "name": "blue", "bot": True, "score": 0},
            ],
        )

    def test_with_its_port_off_no_world_waits_until_one_is_asked_for(self):
        server = ZappyServer("--zappy-port", "off")
        self.assertEqual(server.get("/api/v1/matches")["matches"], [])
        server.ai()
        self.assertEqual(len(server.get("/api/v1/matches")["matches"]), 1)

    def test_the_view_says_who_holds_turbo_back_and_why_it_does_not_repeat(self):
        server = ZappyServer("--zappy-clock", "turbo", "--zappy-no-hunger")
        server.ai("red")
        worker = server.ai("blue")
        worker.send("Fork\nRight\n" + "Inventory\n")  # 50 ticks
        server.advance(2)
        Controls(server.live).set_world(paused=True)
        server.advance(60)
        view = server.get("/api/v1/matches/1")["view"]
        self.assertEqual(
            view["held_back"],
            [
                {"player": 0, "team": "red", "share": 1},
                {"player": 1, "team": "blue", "share": 0.75},
            ],
        )
        self.assertIn("use lockstep", view["not_repeatable_because"])

    def test_easier_bots_stop_at_their_level_and_stay_alive(self):
        for level, top in [("easy", 3), ("normal", 6)]:
            size = ("--zappy-width", 8, "--zappy-height", 8)
            server = ZappyServer(*size, "--zappy-bots", "red", "--zappy-bot-level", level)
            server.tick(6000)
            levels = {number: each.level for number, each in server.live.world.players.items()}
            self.assertEqual(levels, dict.fromkeys(range(6), top))
