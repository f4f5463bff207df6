"""Articles for a desk to calibrate a language with."""

from tests.support.desk import prose
from tests.support.installation import add_article, add_source, work_off
from tests.support.models import foreign_article


def add_trusted_articles(installation, language, count):
    """Store articles under the list `quality`, and return their ids."""
    source = add_source(installation, list_name="quality")
    # The made-up sentences are few, so some words of their own keep the articles from being reprints.
    texts = [f"{foreign_article(language, 'credible', n) * 2} {prose(n)}" for n in range(count)]
    ids = [add_article(installation, source, body=text, language=language) for text in texts]
    work_off(installation)
    return ids
