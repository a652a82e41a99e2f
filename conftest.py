import pytest


@pytest.fixture(autouse=True)
def _examples_run_in_an_empty_folder(request, monkeypatch):
    if isinstance(request.node, pytest.DoctestItem):
        if "gensim" in request.node.name:
            pytest.importorskip("gensim")
        monkeypatch.chdir(request.getfixturevalue("tmp_path"))
