"""One reply: its prompt, its context budget and its life."""
