"""How the shipped model is made: `python -m detector.recipe CORPORA`."""
