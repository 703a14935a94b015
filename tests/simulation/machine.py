"""The steps that Hypothesis chooses from. A failure prints the steps that led to it."""

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tests.simulation import invariants
from tests.simulation.cast import EVERYBODY, PLAYERS, Says
from tests.simulation.invariants import TURN
from tests.simulation.world import GAMES, World

people = st.sampled_from(EVERYBODY)
players = st.sampled_from(PLAYERS)
saying = st.sampled_from(Says)
#: Picks from whatever there is by then, counting back from the newest.
which = st.integers(0, 7)
entrants = st.lists(players, min_size=2, max_size=4, unique=True)
terms = st.sampled_from([{"format": "round-robin"}, {"format": "swiss", "rounds": 2}])
steps_of_the_date = st.sampled_from([-86400, -3600, 3600, 365 * 86400])


def pick(things, index):
    return things[-1 - index % len(things)]


has_clients = precondition(lambda self: self.world.clients)
has_connected = precondition(lambda self: self.world.connected)
has_tournament = precondition(lambda self: self.world.tournaments)


class Simulation(RuleBasedStateMachine):
    #: Most steps are of one game, so that its clients meet.
    kinds = tuple(GAMES)
    world = None

    @initialize(game=which, seed=st.integers(0, 999), first=st.none() | entrants, terms=terms)
    def start(self, game, seed, first, terms):
        self.kind = pick(self.kinds, game)
        self.world = World(seed)
        if first:
            self.begin_a_tournament(first, bool(seed % 2), terms)
        if seed % 4:
            self.world.gather(self.kind)

    @precondition(lambda self: len(self.kinds) > 1)
    @rule(game=which)
    def turn_to_another_game(self, game):
        self.kind = pick(self.kinds, game)

    # Clients

    @rule(person=people, says=saying)
    def arrive(self, person, says):
        self.world.arrive(self.kind, person, says)

    @rule()
    def all_players_arrive(self):
        self.world.gather(self.kind)

    @has_clients
    @rule(person=people, says=saying, index=which, token=st.sampled_from([None, "a-guess"]))
    def ask_for_somebodys_room(self, person, says, index, token):
        other = pick(self.world.clients, index)
        self.world.arrive(other.kind, person, says, other.room, token)

    @has_connected
    @rule(index=which, says=saying)
    def drop_and_be_followed_by_a_neighbour(self, index, says):
        client = pick(self.world.connected, index)
        self.world.act(client.hang_up)
        for person in EVERYBODY:
            if person != client.person and person.address == client.person.address:
                self.world.arrive(client.kind, person, says, client.room)

    @rule()
    def late_keys_come(self):
        for client in self.world.connected:
            self.world.act(client.give_late_key)

    @rule(rounds=st.sampled_from([1, 2, 5, 120]), but=st.none() | players)
    def play(self, rounds, but):
        self.world.play(rounds, but)

    @has_connected
    @rule(index=which)
    def drop(self, index):
        self.world.act(pick(self.world.connected, index).hang_up)

    @has_connected
    @rule(index=which)
    def lose_power(self, index):
        self.world.act(pick(self.world.connected, index).lose_power)

    @rule(index=which, entrants=entrants)
    def lose_power_while_waiting_to_be_paired(self, index, entrants):
        if self.world.begin(self.kind, entrants, False, {}):
            self.world.wait(1)
            waiting = self.world.arrive(self.kind, pick(entrants, index), Says.KEY)
            self.world.act(waiting.lose_power)
            for person in entrants:
                if person != waiting.person:
                    self.world.arrive(self.kind, person, Says.KEY)
            self.world.play(1)
            self.world.wait(4 * TURN)

    @has_connected
    @rule(index=which)
    def give_up(self, index):
        self.world.act(pick(self.world.connected, index).give_up)

    @has_clients
    @rule(index=which)
    def come_back(self, index):
        self.world.come_back(pick(self.world.clients, index))

    @has_connected
    @rule(index=which)
    def keep_reconnecting_and_never_move(self, index):
        client = pick(self.world.connected, index)
        for _ in range(TURN):
            self.world.play(2, but=client.person)
            self.world.wait(3)
            self.world.act(client.hang_up)
            client = self.world.come_back(client)

    @has_connected
    @rule(index=which)
    def leave_the_others_to_it(self, index):
        client = pick(self.world.connected, index)
        self.world.act(client.hang_up)
        for _ in range(15):
            self.world.play(8)
            self.world.wait(TURN + 1)

    # The operator

    @rule(entrants=entrants, with_bot=st.booleans(), terms=terms)
    def begin_a_tournament(self, entrants, with_bot, terms):
        self.world.begin(self.kind, entrants, with_bot, terms)

    @has_tournament
    @rule(index=which, verb=st.sampled_from(["pause", "resume", "finish"]))
    def steer(self, index, verb):
        self._operate(index, verb)

    @has_tournament
    @rule(index=which, player=players, verb=st.sampled_from(["withdraw", "reinstate", "enter"]))
    def change_the_entrants(self, index, player, verb):
        self._operate(index, verb, {"name" if verb == "enter" else "player": player.name})

    @has_tournament
    @rule(index=which, order=st.permutations(PLAYERS))
    def withdraw_in_turn(self, index, order):
        for player in order[:3]:
            self._operate(index, "withdraw", {"player": player.name})

    @has_tournament
    @rule(
        index=which, game=which, verb=st.sampled_from(["forfeit", "result", "replay"]), seat=which
    )
    def rule_on_a_game(self, index, game, verb, seat):
        if pairings := pick(list(self.world.tournaments.values()), index)["pairings"]:
            pairing = pairings[game % len(pairings)]
            chosen = pick(pairing["players"], seat)
            scores = [int(name == chosen) for name in pairing["players"]]
            body = {"forfeit": {"player": chosen}, "result": {"scores": scores}}.get(verb, b"")
            self._operate(index, f"games/{pairing['game']}/{verb}", body)

    @precondition(lambda self: self.world.ledger.matches)
    @rule(index=which)
    def stop_a_match(self, index):
        self.world.operate(f"matches/{pick(list(self.world.ledger.matches), index)}/stop")

    def _operate(self, index, path, body=b""):
        self.world.operate(f"tournaments/{pick(list(self.world.tournaments), index)}/{path}", body)

    # Time and faults

    @rule(seconds=st.sampled_from([0.5, 1.5, TURN - 3, TURN + 1, 7 * TURN]))
    def wait(self, seconds):
        self.world.wait(seconds)

    @rule(seconds=steps_of_the_date)
    def step_the_date(self, seconds):
        self.world.server.clock.step(seconds)
        self.world.wait(1)

    @rule()
    def slow_the_disk(self):
        self.world.hold_commits()

    @rule()
    def fill_the_disk(self):
        self.world.fill_disk()

    @rule(seconds=st.sampled_from([1, 3 * TURN]))
    def lose_the_disk_while_all_play(self, seconds):
        self.world.fill_disk()
        self.world.play(1)
        self.world.wait(seconds)
        self.free_the_disk()

    @rule()
    def free_the_disk(self):
        self.world.free_disk()
        self.world.wait(1)

    @rule(after=st.sampled_from([1, 3600]))
    def kill_and_restart(self, after):
        self.world.restart(after)

    @invariant()
    def all_is_well(self):
        invariants.after_each_step(self.world)

    @has_tournament
    @rule()
    def let_every_tournament_end(self):
        """The disk is mended, strangers leave, and the entrants do as they should."""
        world = self.world
        self.free_the_disk()
        for client in world.connected:
            world.act(client.hang_up)
        for client in world.powerless:
            world.act(client.be_given_up)
        for tournament in world.tournaments:
            world.operate(f"tournaments/{tournament}/resume")
        for _ in range(150):
            unfinished = [
                each for each in world.tournaments.values() if each["state"] != "finished"
            ]
            if not unfinished:
                return
            for kind in dict.fromkeys(each["kind"] for each in unfinished):
                world.gather(kind)
            world.play(120)
            world.wait(2)
        raise AssertionError(f"a tournament does not end: {unfinished}")
