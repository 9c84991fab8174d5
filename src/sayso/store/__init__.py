"""What the user keeps: SQLite and files."""
