from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.zappy.rules.grid import Grid, pushed_from
from tests.games.zappy.stepped import EAST, NORTH, SOUTH, WEST


def directions_around(grid, x, y, facing, reach):
    steps = range(-reach, reach + 1)
    return [
        "".join(
            str(grid.direction(grid.tile(x, y), facing, grid.tile(x + dx, y + dy))) for dx in steps
        )
        for dy in steps
    ]


class GridTests(SynchronousTestCase):
    def test_steps_wrap_at_every_edge(self):
        grid = Grid(4, 3)
        for start, facing, end in [
            ((1, 0), NORTH, (1, 2)),
            ((3, 1), EAST, (0, 1)),
            ((1, 2), SOUTH, (1, 0)),
            ((0, 1), WEST, (3, 1)),
        ]:
            self.assertEqual(grid.position(grid.step(grid.tile(*start), facing)), end)

    def test_sight_goes_row_by_row_from_left_to_right(self):
        grid = Grid(10, 8)
        seen = [grid.position(tile) for tile in grid.sight(grid.tile(9, 0), EAST, level=2)]
        self.assertEqual(
            seen, [(9, 0), (0, 7), (0, 0), (0, 1), (1, 6), (1, 7), (1, 0), (1, 1), (1, 2)]
        )

    def test_a_sound_falls_in_its_45_degree_sector(self):
        self.assertEqual(
            directions_around(Grid(20, 20), 0, 0, NORTH, reach=3),
            ["2211188", "2221888", "3221887", "3330777", "3445667", "4445666", "4455566"],
        )

    def test_directions_turn_with_the_hearer(self):
        for facing, expected in [
            (EAST, ["432", "501", "678"]),
            (SOUTH, ["654", "703", "812"]),
            (WEST, ["876", "105", "234"]),
        ]:
            self.assertEqual(directions_around(Grid(9, 9), 4, 4, facing, reach=1), expected)

    def test_of_two_equal_ways_a_sound_takes_the_western_or_northern(self):
        grid = Grid(10, 10)
        for start in (0, 7):
            hearer = grid.tile(start, start)
            self.assertEqual(grid.direction(hearer, NORTH, grid.tile(start + 5, start)), 3)
            self.assertEqual(grid.direction(hearer, NORTH, grid.tile(start, start + 5)), 1)

    def test_a_pushed_player_is_told_where_it_came_from(self):
        told = [pushed_from(NORTH, facing) for facing in (NORTH, EAST, SOUTH, WEST)]
        self.assertEqual(told, [5, 7, 1, 3])

    @given(st.integers(1, 30), st.integers(1, 30), st.integers(0, 899), st.integers(0, 899))
    def test_following_a_sound_leads_to_its_source(self, width, height, hearer, source):
        grid = Grid(width, height)
        hearer, source = hearer % grid.size, source % grid.size
        towards = dict(enumerate([NORTH, NORTH, WEST, WEST, SOUTH, SOUTH, EAST, EAST], 1))
        for _ in range(width // 2 + height // 2):
            if direction := grid.direction(hearer, NORTH, source):
                hearer = grid.step(hearer, towards[direction])
        self.assertEqual(hearer, source)
