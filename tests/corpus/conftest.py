import pytest

from neolex.corpus.build import corpus_of
from neolex.corpus.indexing import write_posts
from neolex.posts.report import ReadReport
from neolex.settings import Settings


@pytest.fixture(scope="session")
def store_of(tmp_path_factory):
    """Only the first two stages of a build, after an earlier store's posts if one is given."""

    def run(source, earlier=None, **given):
        folder, settings = tmp_path_factory.mktemp("store"), Settings(workers=1, **given)
        corpus = corpus_of(source, folder / "corpus", settings, ReadReport(), earlier)
        return write_posts(corpus, settings, folder / "posts")

    return run
