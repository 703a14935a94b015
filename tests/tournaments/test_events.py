"""Events are stored as they always were."""

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.strategy import BotLevel
from boardsvc.tournaments.events import Event, Played, Registered, Salted, decode, encode

STORED = b"""\
{"type":"salted","salt":"s"}
{"type":"registered","player":1,"name":"Ada","level":null,"address":"::1","key_hash":"h","group":""}
{"type":"erased","players":[1,2]}
{"type":"relabelled","until":3}
{"type":"created","tournament":1,"title":"Cup","kind":"einstein","seats":["red","blue"],\
"format":"round-robin","rounds":1,"games":1,"entrants":[1,2]}
{"type":"paired","tournament":1,"tables":[[1,2]],"byes":[3],"relaxed":false}
{"type":"entered","tournament":1,"player":4,"kept":1,"games":[[2,[4,1]]]}
{"type":"began","tournament":1,"game":1,"match":7}
{"type":"played","match":7,"kind":"einstein","players":[1,null],"levels":[null,"easy"],\
"scores":[1.0,0.0],"rated":true,"overruled":false,"ending":"corner","illegal_moves":[0,2],\
"seconds_a_move":[0.25,null]}
{"type":"forfeited","tournament":1,"game":1,"player":2,"present":[1]}
{"type":"corrected","tournament":1,"game":1,"scores":[0.5,0.5]}
{"type":"withdrew","tournament":1,"player":2,"present":null}
{"type":"returned","tournament":1,"player":2}
{"type":"paused","tournament":1,"paused":true}
{"type":"closed","tournament":1,"without_bye":false}
""".splitlines()


class EventTests(SynchronousTestCase):
    def test_each_kind_is_read_and_written_back_the_same(self):
        events = [decode(body) for body in STORED]
        self.assertEqual({type(each) for each in events}, set(Event.__args__))
        self.assertEqual([encode(each) for each in events], STORED)

    def test_result_of_format_2_that_a_plugin_scored_with_booleans_has_numbers(self):
        played = decode(
            b'{"type":"played","match":7,"kind":"nim","players":[1,null],"levels":[null,"easy"],'
            b'"scores":[true,false]}'
        )
        self.assertEqual(played, Played(7, "nim", (1, None), (None, BotLevel.EASY), (1, 0)))
        self.assertIn(b'"scores":[1.0,0.0]', encode(played))

    def test_no_secret_is_shown(self):
        shown = repr([Salted("pepper"), Registered(1, "Ada", None, "10.0.0.7", "abcdef")])
        self.assertIn("Ada", shown)
        self.assertNotRegex(shown, "pepper|10.0.0.7|abcdef")
