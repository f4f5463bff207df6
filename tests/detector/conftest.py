import pytest


@pytest.fixture(autouse=True, scope="module")
def _own_embedding_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("cache")
        patch.setattr("platformdirs.user_cache_path", lambda name: folder)
        yield


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folders of the stand-in encoders, by kind."""
    from tests.support.encoders import tiny_encoder

    folder = tmp_path_factory.mktemp("encoders")
    return {kind: tiny_encoder(folder / kind, kind) for kind in ("distilbert", "roberta", "bart")}
