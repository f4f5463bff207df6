"""The platform that joins the harvester and the detector.

Each folder is one subject. The modules beside them are shared: settings, errors, time and input checks.
"""
