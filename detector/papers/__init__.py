"""Both papers' experiments: `evaluation` rebuilds their tables on any corpora,
and `baselines` holds the models that they are measured against.
"""
