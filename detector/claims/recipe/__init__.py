"""How the files in `detector/claims/shipped` are made: `python -m detector.claims.recipe FACTCHECKS CORPORA`.
Labels come from the tier `silver` and from FNC-1's training split. Credible articles only set the thresholds.
"""
