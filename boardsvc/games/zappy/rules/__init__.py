"""The world of Zappy and what is legal in it, counted in ticks, with no bytes and no clock.

`world.World` is the way in. It changes in place, since it runs up to 10,000 ticks a second, and
tells what happens to the two listeners of `listeners`.
"""
