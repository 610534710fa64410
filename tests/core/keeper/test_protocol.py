from hypothesis import given
from hypothesis import strategies as st

from shimux_core.keeper import protocol

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.binary() | st.text() | st.floats(allow_nan=False),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=4,
)


@given(st.lists(st.tuples(st.text(), values), max_size=4), st.integers(1, 40))
def test_messages_survive_any_cutting(messages, size):
    data = b"".join(map(protocol.encode, messages))
    decoder = protocol.MessageDecoder()
    assert [got for at in range(0, len(data), size) for got in decoder.feed(data[at : at + size])] == messages


def test_version_1_stays_as_running_keepers_know_it():
    sent = b"\x14\x00\x00\x00)\x03z\x06outputi\x07\x00\x00\x00i\x00\x01\x00\x00"
    assert protocol.MessageDecoder().feed(sent) == [("output", 7, 256)]
    layout = (protocol.TICK.format, protocol.TICKS, protocol.RING_AT, protocol.RING_BYTES, protocol.BUSY.format)
    assert layout == ("<QdHH", 131072, 2621440, 18874368, "<Q")
