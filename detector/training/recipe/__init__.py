"""How the shipped models are made: which articles they learn from, and how.
`python -m detector.recipe CORPORA` runs it.
"""
