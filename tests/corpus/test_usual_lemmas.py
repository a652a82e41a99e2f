from hypothesis import given
from hypothesis import strategies as st

from pmikit.core.labels import Labels
from pmikit.corpus.lemmas import _casing_of_each
from pmikit.text.lemmas.table import CAPITALISED, LOWER


@given(st.lists(st.text("aZ1 .éÉß中", max_size=4), min_size=1, max_size=8))
def test_casings_found_in_the_bytes_are_those_of_pythons_strings(forms):
    expected = [LOWER if form.islower() else CAPITALISED + form.isupper() for form in forms]
    assert _casing_of_each(Labels.of(forms)).tolist() == expected
