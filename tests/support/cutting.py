"""Every way in which a network may cut a byte stream."""

from itertools import pairwise

from hypothesis import strategies as st


@st.composite
def cuttings(draw, stream):
    """`stream` as a list of pieces."""
    cuts = draw(st.sets(st.integers(0, len(stream))))
    return [stream[start:end] for start, end in pairwise(sorted({0, len(stream), *cuts}))]
