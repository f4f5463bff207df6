"""Sources, the outlets that are watched: their settings, lists, state and crawl, and their files.
`spec.py` defines a source's fields and `state.py` its state, once for every interface.
"""
