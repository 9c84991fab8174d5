"""Model files: catalogue, download and conversion."""
