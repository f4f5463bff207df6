"""From a model folder to verdicts: the cascade, calibration, and the folder's format.
One who only scores starts at `detector.py`.
"""
