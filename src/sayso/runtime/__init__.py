"""Folders, child processes, model slots, events, outgoing HTTP and secrets."""
