"""A client's idea of a deal, against the server's own."""

from random import Random

from boardsvc.core.refusal import Refusal
from boardsvc.games.okey.rules.seat_view import view_for
from boardsvc.games.okey.rules.turns import Draw, Take, throwing
from boardsvc.games.okey.wire.follower import Follower, message_in
from tests.games.okey.room import RoomTestCase, wired


def known(deal):
    return deal.indicator, deal.okey, deal.hand, deal.piles, deal.stock


class FollowerTests(RoomTestCase):
    def follow(self, *flags, dawdling=0):
        """Play a random deal, and compare at each prompt. Returns the kinds of move made."""
        self.serve("--seed", 1, "--okey-turn-timeout", 10, *flags)
        players, random, made = {self.player(): Follower() for _ in range(4)}, Random(0), set()
        for player in players:
            player.client.send('{"action":"room","command":"random"}')
        match = self.server.registry.live(1)
        while match.state.ending is None:
            heard = [(each, message_in(frame)) for each in players for frame in each.hear()]
            prompts = [(each, players[each].hear(message)) for each, message in heard]
            [(player, deal)] = [(each, deal) for each, deal in prompts if deal]
            self.assertEqual(known(deal), known(view_for(match.state, deal.turn).deal))
            if random.random() < dawdling:
                self.server.advance(10)
                continue
            if deal.pickup:
                move = throwing(deal, random.choice(deal.hand))
            else:
                move = random.choice([Draw(), Take()] if deal.offered else [Draw()])
            made.add(type(move).__name__)
            player.client.send(players[player].request(move))
        return made

    def test_it_knows_what_its_seat_may_know(self):
        for flags in ((), ("--okey-hand", "flat", "--okey-broadcasts", "wrapped")):
            self.assertEqual(self.follow(*flags), {"Draw", "Take", "Throw"})

    def test_it_keeps_up_when_the_server_plays_its_turns(self):
        self.assertEqual(self.follow(dawdling=0.2), {"Draw", "Take", "Throw"})

    def test_third_copy_of_a_tile_is_refused(self):
        follower, news = Follower(), {"action": "throw", "player": 2, "thrown": wired("red5")[0]}
        follower.hear(news)
        follower.hear(news)
        self.assertRaisesRegex(Refusal, "player 2 threw a third", follower.hear, news)
