import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recoskq.toolkit import public_name, quoted, split_password, without_passwords


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from(["me", "me@azure", ""]),
    st.text("ab1@:/#?&%[] '", min_size=1),
    st.sampled_from(["host/db", "host:5432/db?user=a@b", "[::1]/db", "/db?host=/run/postgresql"]),
)
def test_a_password_may_hold_any_mark(user, password, rest):
    address = f"postgresql://{user}:{password}@{rest}"
    assert split_password(address) == (f"postgresql://{user}@{rest}", password)
    assert without_passwords(address) == f"postgresql://{user}:***@{rest}"
    assert public_name(address) == "db"


@pytest.mark.parametrize(
    "text",
    [
        "postgresql://me@host:5432/db",
        "postgresql://host:5432/db?user=me@example.org",
        "http://example.org/a:b@c",
        "C:/maps/a:b@c.csv",
        "amenity=cafe",
    ],
)
def test_text_with_no_password_is_unchanged(text):
    assert (split_password(text), quoted(text)) == ((text, None), repr(text))
