"""Choosing, fetching and opening the models that a Sayso runs on."""
