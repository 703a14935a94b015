from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.zappy.rules.commands import Broadcast, Forward, Invalid, Set, Take
from boardsvc.games.zappy.rules.resources import Resource
from boardsvc.games.zappy.wire import gui, requests
from boardsvc.games.zappy.wire.commands import parse_command
from boardsvc.games.zappy.wire.dialect import Dialect
from boardsvc.games.zappy.wire.parser import ClientParser, Hello
from tests.support.cutting import cuttings


def read_commands(pieces):
    parser = ClientParser()
    parser.parse_line = parse_command
    return [repr(command) for piece in pieces for command in parser.feed(piece)]


class LineTests(SynchronousTestCase):
    fragments = st.sampled_from(
        [b"Look", b"Take food", b"Broadcast ", b"\n", b"\n", b"\r\n", b"\r", b" ", b"x" * 4096]
    )

    @given(st.lists(fragments | st.binary(max_size=4)).map(b"".join), st.data())
    def test_any_cutting_of_a_stream_gives_the_same_commands(self, stream, data):
        pieces = data.draw(cuttings(stream))
        self.assertEqual(read_commands(pieces), read_commands([stream]))

    def test_a_line_may_be_8_kib_long_and_no_longer(self):
        self.assertEqual(list(ClientParser().feed(b"x" * 8192 + b"\n")), [Hello("x" * 8192)])
        for end in (b"", b"\nred\n"):
            first, second = ClientParser().feed(b" red \r\n" + b"x" * 8193 + end)
            self.assertEqual((first, second.code), (Hello("red"), "line-too-long"))


class CommandTests(SynchronousTestCase):
    def test_spaces_round_a_command_are_ignored(self):
        self.assertEqual(parse_command(b"  Forward\t "), Forward())
        self.assertEqual(parse_command(b" Take   sibur "), Take(Resource.SIBUR))
        self.assertEqual(parse_command(b"Set\tfood"), Set(Resource.FOOD))

    def test_a_broadcast_is_the_rest_of_the_line_byte_for_byte(self):
        self.assertEqual(parse_command(b' Broadcast  "a"  \xff\0 '), Broadcast(b' "a"  \xff\0 '))

    def test_a_bad_line_is_explained(self):
        objects = "food, linemate, deraumere, sibur, mendiane, phiras, thystame"
        for line, ticks, reason in [
            (b"look", 0, "unknown command `look`; did you mean `Look`?"),
            (b"Foward", 0, "unknown command `Foward`; the commands are Forward, Right, Left, "),
            (b"FORK", 0, "unknown command `FORK`; did you mean `Fork`?"),
            (b"Connect_Nbr", 0, "unknown command `Connect_Nbr`; did you mean `Connect_nbr`?"),
            (b"Take Food", 7, "unknown object `Food`; did you mean `food`?"),
            (b"Set \x1b", 7, f"unknown object `\\x1b`; the objects are {objects}"),
            (b"Look around", 0, "`Look` takes no argument"),
            (b"Take", 0, "`Take` takes one object, as in `Take food`"),
            (b"Set food food", 0, "`Set` takes one object, as in `Set food`"),
            (b"Broadcast  ", 0, "`Broadcast` takes a text, as in `Broadcast hello`"),
            (b" ", 0, "the line is empty"),
        ]:
            command = parse_command(line)
            self.assertIsInstance(command, Invalid)
            self.assertEqual(
                (command.ticks, command.refusal.reason[: len(reason)]), (ticks, reason)
            )


class RequestTests(SynchronousTestCase):
    def reply_to(self, line):
        return requests.encode_refusal(requests.parse_request(line))

    def test_the_hash_before_a_players_number_is_optional(self):
        self.assertEqual(requests.parse_request(b"ppo #3"), requests.PlayerPosition(3))
        self.assertEqual(requests.parse_request(b" ppo  3 "), requests.PlayerPosition(3))

    def test_an_empty_or_unknown_request_gets_suc(self):
        for line in (b"", b"  ", b"MSZ", b"Look", b"\xff 1"):
            self.assertEqual(self.reply_to(line), b"suc\n", line)

    def test_wrong_arguments_get_sbp(self):
        for line in (
            *(b"msz 1", b"bct 1", b"bct 1 2 3", b"bct #1 2", b"bct -1 0", b"bct 1_0 0"),
            *(b"pin", b"pin #", b"pin ##1", b"sst 1.5", b"sst " + b"9" * 5000),
        ):
            self.assertEqual(self.reply_to(line), b"sbp\n", line)

    def test_what_the_operator_says_stays_one_line(self):
        self.assertEqual(gui.smg("back\r\nseg red\n"), b"smg back seg red\n")


class DialectTests(SynchronousTestCase):
    table_and_hash = [
        (b"pnw #0 6 1 4 1 #red", b"pnw #0 6 1 4 1 #red"),
        (b"ppo 0 6 1 4", b"ppo #0 6 1 4"),
        (b"ppo 1 6 1 4", b"ppo #1 6 1 4"),
        (b"plv 0 2", b"plv #0 2"),
        (b"pin 0 6 1 9 0 0 0 0 0 0", b"pin #0 6 1 9 0 0 0 0 0 0"),
        (b"pex 0", b"pex #0"),
        (b"pbc 0 pnw #1 \rppo 2 eht 3", b"pbc #0 pnw #1 \rppo 2 eht 3"),
        (b"pic 5 5 1 0 11", b"pic 5 5 1 #0 #11"),
        (b"pie 5 5 1", b"pie 5 5 1"),
        (b"pfk 0", b"pfk #0"),
        (b"pdr 0 1", b"pdr #0 1"),
        (b"pgt 0 1", b"pgt #0 1"),
        (b"pdi 0", b"pdi #0"),
        (b"enw 6 -1 6 2", b"enw #6 #-1 6 2"),
        (b"ebo 6", b"ebo #6"),
        (b"edi 6", b"edi #6"),
        (b"bct 1 2 0 0 0 0 0 0 0", b"bct 1 2 0 0 0 0 0 0 0"),
    ]
    table = b"".join(line + b"\n" for line, _ in table_and_hash)

    def test_hash_marks_every_player_and_egg_number(self):
        expected = b"".join(line + b"\n" for _, line in self.table_and_hash)
        self.assertEqual(Dialect.HASH.spell(self.table), expected)

    def test_hash_has_no_eht(self):
        self.assertEqual(Dialect.HASH.spell(b"eht 1\neht 2\nsgt 1\neht 3\n"), b"sgt 1\n")
        self.assertEqual(Dialect.HASH.spell(b"eht 1\n"), b"")

    def test_bare_drops_only_the_hash_of_pnw(self):
        self.assertEqual(Dialect.BARE.spell(self.table), self.table.replace(b"#", b"", 1))
