"""The models that the committee and MisRoBÆRTa are measured against. None of them is saved or shipped."""
