"""The classifiers that a model is made of: the committee and MisRoBÆRTa, and the heads beside them.
Each turns a text's features into a signal.
"""
