"""When an article was published and changed.
Where a page gives its dates, and how a written date is read."""
