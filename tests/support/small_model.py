import pytest


@pytest.fixture(scope="session")
def small_model(tmp_path_factory):
    """The folder of a real committee on a tiny encoder, for tests that are not about its quality."""
    from detector.encoders import EncoderSpec
    from detector.training import train_committee
    from tests.support.encoders import tiny_encoder
    from tests.support.models import corpus

    folder = tmp_path_factory.mktemp("small-model")
    encoder = EncoderSpec(str(tiny_encoder(folder / "encoder")))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
        train_committee([corpus("health"), corpus("money")], folder / "model", encoder=encoder, device="cpu")
    return folder / "model"


@pytest.fixture(scope="session")
def cascade_folder(tmp_path_factory):
    from tests.support.models import tiny_cascade

    return tiny_cascade(tmp_path_factory.mktemp("cascade"))


@pytest.fixture(scope="session")
def multilingual_folder(tmp_path_factory, cascade_folder):
    from tests.support.models import tiny_multilingual

    return tiny_multilingual(tmp_path_factory.mktemp("multilingual"), cascade_folder)
