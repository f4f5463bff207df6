"""How fact-checks come in: from files, from addresses that are kept in step, and from checkers' pages."""
