from importlib import metadata

import pytest

from pmikit.core.errors import MissingExtraError
from pmikit.core.extras import import_extra

DECLARED = [
    "numpy>=2",
    "absent>=1; (python_version >= '3') and extra == 'some'",
    "ancient>=1; (python_version < '3') and extra == 'some'",
    "ancient>=1; (python_version < '3') and extra == 'none'",
]


@pytest.mark.parametrize(
    ("extra", "advice"),
    [("some", 'not installed. Run: pip install "absent>=1"$'), ("none", "no build for Python 3")],
)
def test_only_libraries_that_are_made_for_this_system_are_offered(monkeypatch, extra, advice):
    monkeypatch.setattr(metadata, "requires", lambda _: DECLARED)
    with pytest.raises(MissingExtraError, match=advice):
        import_extra("pmikit_absent", extra, "this")
