"""Plain text before any model reads it: languages, sentences, cleaning, passages and shingles.
Nothing here imports torch.
"""
