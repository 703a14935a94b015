"""Bytes to requests, with no I/O."""

import json
from itertools import cycle

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.refusal import Oversized, Refusal
from boardsvc.games.okey.rules.rack import arrange
from boardsvc.games.okey.rules.tiles import FALSE_JOKER
from boardsvc.games.okey.rules.turns import Throw
from boardsvc.games.okey.wire import messages
from boardsvc.games.okey.wire.framing import MAX_MESSAGE
from boardsvc.games.okey.wire.masking import Masker
from boardsvc.games.okey.wire.requests import Create, Join, JoinRandom, Play, RequestParser
from tests.games.okey.hands import ONE_SHORT, tile, tiles

CREATE = b'{"action":"room","command":"create"}'
RANDOM = b'{"action":"room","command":"random"}'
HAND = [{"color": one.color, "number": one.number} for one in tiles(ONE_SHORT)]
EMPTY = {"color": "empty", "number": 0}
BOM = b"\xef\xbb\xbf"


def throw(hand, **options):
    request = {"action": "game", "command": "throw", "game_id": 7, "hand": hand}
    return json.dumps(request, **options).encode()


def heard(*chunks, then_silence=False):
    """The requests in these bytes, with each refusal as its code."""
    parser = RequestParser()
    results = [result for chunk in chunks for result in parser.feed(chunk)]
    if then_silence:
        results += parser.flush()
    return [result.code if isinstance(result, Refusal) else result for result in results]


class FramingTests(SynchronousTestCase):
    def test_objects_need_no_separator(self):
        self.assertEqual(heard(CREATE + RANDOM), [Create(), JoinRandom()])

    def test_boms_nuls_and_white_space_between_objects_are_skipped(self):
        self.assertEqual(
            heard(BOM + CREATE + b"\0\0\r\n " + BOM + RANDOM), [Create(), JoinRandom()]
        )

    def test_search_for_a_request_in_an_open_message_gives_up_before_it_gets_slow(self):
        false_starts = rb'"{"\""'  # from each brace, a scan runs to the end of the message
        for count, expected in ((3, ["malformed-json", Create()]), (2600, ["malformed-json"])):
            pending = b"{" + false_starts * count + CREATE
            self.assertEqual(heard(pending, then_silence=True), expected)

    def test_an_object_may_be_pretty_printed(self):
        self.assertEqual(heard(throw(HAND, indent=2)), heard(throw(HAND)))

    def test_braces_and_quotes_in_strings_are_text(self):
        self.assertEqual(heard(CREATE[:-1] + rb',"note":"}{\"}\\"}'), [Create()])

    def test_malformed_json_gets_one_error_and_the_next_object_is_heard(self):
        for mistake in (
            b"hello there",
            b"}",
            b'{"action":"room",}',
            b"{'action':'room'}",
            b'{"hand":[{"a":1}{"a":2}]}',
            b'{"hand":[1,2}',
            b'{"a":"\xff"}',
            b'{"a":"two\nlines"}',
            b"[" + CREATE + b"]",
        ):
            self.assertEqual(heard(mistake + RANDOM), ["malformed-json", JoinRandom()], mistake)

    def test_each_line_of_noise_gets_its_own_error(self):
        self.assertEqual(heard(b"create\njoin\n"), ["malformed-json"] * 2)

    def test_an_open_object_is_malformed_once_a_later_request_is_followed_by_silence(self):
        for left_open in (b"{", b'{"action":"room"', b'{"action":"ro', b'{"hand":[{"a":1},', b"["):
            self.assertEqual(heard(left_open + CREATE + RANDOM), [])
            self.assertEqual(
                heard(left_open + CREATE + RANDOM, then_silence=True),
                ["malformed-json", Create(), JoinRandom()],
            )

    def test_a_request_that_was_under_way_survives_that_recovery(self):
        parser = RequestParser()
        parser.feed(b'{"a":' + CREATE + RANDOM[:9])
        self.assertEqual(parser.flush()[1:], [Create()])
        self.assertEqual(list(parser.feed(RANDOM[9:])), [JoinRandom()])

    def test_a_lost_quotation_mark_is_reported_after_silence(self):
        mistake = b'{"action":"room,"command":"create"}'
        self.assertEqual(heard(mistake, then_silence=True), ["malformed-json"])

    def test_silence_anywhere_inside_a_good_request_does_no_harm(self):
        for request in (throw(HAND), throw(json.dumps(HAND))):
            parser, results = RequestParser(), []
            for byte in request:
                results += [*parser.feed(bytes([byte])), *parser.flush()]
            self.assertEqual(results, heard(request))

    def test_a_message_may_have_16_kib_and_no_more(self):
        longest = CREATE[:-1].ljust(MAX_MESSAGE - 1) + b"}"
        self.assertEqual(heard(longest), [Create()])
        self.assertIsInstance(next(RequestParser().feed(b"{ " + longest[1:])), Oversized)

    def test_nesting_is_limited(self):
        self.assertEqual(heard(b'{"a":' * 17 + b"1" + b"}" * 17 + CREATE), ["too-deep", Create()])

    @given(
        st.lists(
            st.sampled_from(
                [
                    CREATE,
                    throw(HAND),
                    throw(json.dumps(HAND)),
                    BOM,
                    *(bytes([c]) for c in b'{}[]"\\\n\0x'),
                ]
            )
            | st.binary(max_size=4),
            max_size=12,
        ).map(b"".join),
        st.lists(st.integers(1, 40), min_size=1),
    )
    def test_any_cutting_of_a_stream_gives_the_same_requests(self, stream, sizes):
        chunks, rest = [], stream
        while rest:
            size = sizes[len(chunks) % len(sizes)]
            chunks.append(rest[:size])
            rest = rest[size:]
        self.assertEqual(heard(*chunks, then_silence=True), heard(stream, then_silence=True))


class RequestTests(SynchronousTestCase):
    def test_a_hand_may_be_rows_a_list_or_a_string_that_holds_either(self):
        rows = [HAND[:12], HAND[12:] + [EMPTY] * 10]
        expected = [Play(7, Throw(arrange(tiles(ONE_SHORT))))]
        for hand in (rows, HAND, json.dumps(rows), json.dumps(HAND)):
            self.assertEqual(heard(throw(hand)), expected)

    def test_tiles_are_read_leniently(self):
        hand = [{"color": "Red", "number": "5", "id": 9}, None, {"color": "joker", "number": 4}]
        [request] = heard(throw(hand))
        self.assertEqual(request.move.kept[:3], (tile("red5"), None, FALSE_JOKER))

    def test_what_is_no_tile_or_no_rack_is_refused(self):
        for number in (0, 14, 1.5, True, None, "²"):
            self.assertEqual(heard(throw([{"color": "red", "number": number}])), ["bad-tile"])
        for hand in ([{"color": "green", "number": 1}], [5], [[[]]], [{"color": []}]):
            self.assertEqual(heard(throw(hand)), ["bad-tile"])
        self.assertEqual(heard(throw({}), throw("[")), ["bad-hand", "malformed-json"])

    def test_game_id_may_be_a_string_and_an_empty_token_is_none(self):
        request = b'{"action":"room","command":"join","game_id":"482913377","token":""}'
        self.assertEqual(heard(request), [Join(482913377)])

    def test_commands_and_colours_may_be_in_any_case_and_locale(self):
        for action, command in (("Room", "Join"), ("ROOM", "JO\u0130N"), ("room", "jo\u0131n")):
            request = {"action": action, "command": command, "game_id": 7}
            self.assertEqual(heard(json.dumps(request).encode()), [Join(7)])

    def test_a_refusal_shows_letters_as_letters(self):
        [refusal] = RequestParser().feed(throw([{"color": "K\u0131rm\u0131z\u0131", "number": 1}]))
        self.assertIn("`K\u0131rm\u0131z\u0131`", refusal.reason)

    def test_what_unity_sends_for_a_field_that_was_not_set_is_not_given(self):
        unset = {"game_id": 0, "token": "", "bots": 0, "hand": [], "points": 0, "partners": False}
        unset |= {"name": "", "seat": 0, "turn_seconds": 0, "declare": False, "player_key": ""}
        requests = [("room", "create"), ("room", "random"), ("room", "join")]
        sent = [json.dumps({"action": a, "command": c, **unset}).encode() for a, c in requests]
        self.assertEqual(heard(*sent), [Create(), JoinRandom(), "no-game-id"])
        for slot in ({"color": "", "number": 0}, {"color": None, "number": 0}, {}):
            self.assertEqual(heard(throw([*HAND, slot])), heard(throw(HAND)))
        self.assertEqual(
            heard(throw([{"color": "", "number": 5}]), throw([])), ["bad-tile", "no-hand"]
        )

    def test_a_choice_or_a_name_that_cannot_be_used_is_refused_by_its_key(self):
        for key, value in (
            *(("points", 101), ("points", -1), ("partners", "maybe"), ("turn_seconds", 0.5)),
            *(("name", "x" * 33), ("name", "a\x1b[2J"), ("name", "a\u202eb"), ("name", [1])),
        ):
            request = json.dumps(json.loads(CREATE) | {key: value}).encode()
            self.assertEqual(heard(request), [f"bad-{key.replace('_', '-')}"])

    @given(st.lists(st.integers(1, 30), min_size=1))
    def test_a_players_key_is_masked_however_it_is_cut(self, sizes):
        stream = rb'{"player_key" : "se\"c\\","name":"A"}' * 2
        masker, shown = Masker(), b""
        for size in cycle(sizes):
            if not (piece := stream[len(shown) :][:size]):
                break
            shown += masker.mask(piece)
        self.assertEqual(shown.replace(b"\\", b"*"), b'{"player_key" : "*******","name":"A"}' * 2)

    def test_create_takes_up_to_three_bots(self):
        requests = [CREATE[:-1] + b',"bots":%s}' % n for n in (b"3", b"4", b"-1", b"true")]
        self.assertEqual(heard(*requests), [Create(3), "bad-bots", "bad-bots", "bad-bots"])

    def test_known_mistakes_get_the_texts_that_clients_compare(self):
        for request, text in [
            (b'{"action":"room"}', "No action or command specified"),
            (b'{"action":"dance","command":"create"}', "Unknown action"),
            (b'{"action":"room","command":"draw"}', "Unknown command"),
            (b'{"action":"room","command":"join"}', "No game id specified"),
            (b'{"action":"game","command":"draw"}', "No game id specified"),
            (b'{"action":"room","command":"join","game_id":"abc"}', "Game id not exist"),
            (b'{"action":"game","command":"throw","game_id":7}', "No card to throw"),
        ]:
            [refusal] = RequestParser().feed(request)
            self.assertEqual(messages.error(refusal)["error"], text)

    @given(
        st.sampled_from(["action", "command", "game_id", "hand", "color", "number", "bots"]),
        st.sampled_from(["}{", "\U0001f600", '"', "\\", "\0", "9"]).map(lambda text: text * 900),
        st.booleans(),
    )
    def test_an_error_that_quotes_the_client_is_short_and_never_splits(self, key, text, in_list):
        mistake = {key: [text] if in_list else text}
        hand = [{"color": "red", "number": 1} | mistake]
        request = {"action": "game", "command": "throw", "game_id": 7, "hand": hand}
        if key == "bots":
            request = json.loads(CREATE)
        [refusal] = RequestParser().feed(json.dumps(request | mistake, ensure_ascii=False).encode())
        sent = messages.encode(messages.error(refusal))
        self.assertLess(len(sent), 2048)
        self.assertNotIn(b"}{", sent)
        self.assertEqual(json.loads(sent), messages.error(refusal))
