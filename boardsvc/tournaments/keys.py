"""Keys made of words, which can be read off a card and typed into a sketch."""

import secrets
from collections.abc import Iterator

from boardsvc.tournaments.state import State, hash_key

WORDS_A_KEY = 4
#: 256 of them, so a key has 32 bits.
WORDS = """
acorn agent album alarm amber anchor angle ankle apple apron arrow atlas autumn badge bagel baker
balcony bamboo banana banjo barn basil basket beacon beaver bench bike birch bison blanket boat
bonus book boot bottle branch brick bridge brook broom bucket bugle button cabin cable cactus camel
camera camp canal candle canoe canyon cargo carpet carrot castle cedar chair chalk cherry circle
city cliff clock cloud clover coach cobra cocoa comet copper coral cotton crab crane crayon crown
cube daisy delta desk dinner dolphin domino donkey door dragon drum duck dune eagle echo elbow elm
engine falcon farm feather fence fern ferry field fig flag flute fog forest fork fossil fox frog
frost garden garlic gecko ginger globe glove goat gold goose grape gravel guitar hammer harp hat
hawk hazel helmet heron hill honey hotel igloo ink iron island ivy jacket jam jelly jungle kayak
kettle kite kiwi koala ladder lake lamp lantern lava leaf lemon lentil lily lime lion lizard llama
lotus magnet mango map maple marble meadow melon mint mirror mitten moon moss motor mouse muffin
music napkin nest noodle north nutmeg oak oasis ocean olive onion opal orange orbit otter oven owl
paddle panda paper park parrot pasta peach pebble pencil penguin pepper piano picnic pillow pilot
pine pizza planet plum pocket pond pony poppy puffin puzzle quilt rabbit radio raft raven ribbon
rice river robin rocket rope ruby saddle salad salt sand scarf shell silver snail snow sock sofa
spoon star stone storm sugar swan table tent tiger toast tower train tulip
""".split()  # noqa: SIM905


def new_keys(state: State) -> Iterator[str]:
    """Each differs from the others, and from every key in use."""
    made = set()
    while True:
        key = "-".join(secrets.choice(WORDS) for _ in range(WORDS_A_KEY))
        if key not in made and hash_key(state.salt, key) not in state.by_key_hash:
            made.add(key)
            yield key
