import pytest


@pytest.fixture(scope="module", autouse=True)
def deck_cache(request, tmp_path_factory):
    """Frames are slow to draw, so they stay in pytest's cache, and out of the user's."""
    cache = getattr(request.config, "cache", None)
    folder = cache.mkdir("decks") if cache else tmp_path_factory.mktemp("deck-cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LESSONS_CACHE", str(folder))
        yield
