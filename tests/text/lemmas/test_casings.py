from hypothesis import given
from hypothesis import strategies as st

from pmikit.core.labels import Labels
from pmikit.text.lemmas.table import casing_of, casing_of_each


@given(st.lists(st.text("aZ1 .éÉß中", max_size=4), max_size=8))
def test_casings_found_in_the_bytes_are_those_of_the_readable_rule(forms):
    assert casing_of_each(Labels.of(forms)).tolist() == list(map(casing_of, forms))
