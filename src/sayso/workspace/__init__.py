"""Workspaces, folders, assistants and their templates."""
