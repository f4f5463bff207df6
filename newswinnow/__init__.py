"""The platform that joins the harvester and the detector."""
