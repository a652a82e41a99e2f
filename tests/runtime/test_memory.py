import pytest
from hypothesis import given
from hypothesis import strategies as st

from pmikit.errors import OptionError
from pmikit.runtime import memory


@pytest.mark.parametrize(
    ("typed", "size"),
    [("600M", 600 * 2**20), ("1.5g", 3 * 2**29), ("2 GiB", 2**31), ("8GB", 2**33), (2**30, 2**30)],
)
def test_sizes(typed, size):
    assert memory.size("memory", typed) == size


@pytest.mark.parametrize("typed", ["", "lots", "-2G", "600", "nan", "2X", True])
def test_what_is_not_a_size(typed):
    with pytest.raises(OptionError, match="memory= must be a size such as 600M"):
        memory.size("memory", typed)


@given(st.integers(2**24, 2**42))
def test_a_spelled_size_is_enough_and_not_much_more(amount):
    assert amount <= memory.size("memory", memory.spell(amount)) <= 1.11 * amount


@pytest.mark.parametrize(("limit", "binding"), [("5000", True), ("max", False)])
def test_a_container_limits_what_is_free(tmp_path, monkeypatch, limit, binding):
    (tmp_path / "memory.max").write_text(limit + "\n")
    (tmp_path / "memory.stat").write_text("anon 2000\nfile 2500\n")
    monkeypatch.setattr(memory, "CONTAINERS", [(tmp_path, "memory.max", "anon")])
    assert (memory.available() == 3000) == binding
