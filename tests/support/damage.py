"""Strategies that damage a sample, for the tests of readers."""

from hypothesis import strategies as st

_JUNK = st.binary(max_size=3) | st.sampled_from([b"\r\n", b'"', b"<", b"-1", b"9" * 30, b"\\ud800", b"//["])


@st.composite
def damaged(draw, *samples):
    """One of the samples, with a few bytes at one place replaced by junk."""
    sample = draw(st.sampled_from(samples))
    at = draw(st.integers(0, len(sample)))
    return sample[:at] + draw(_JUNK) + sample[at + draw(st.integers(0, 8)) :]
