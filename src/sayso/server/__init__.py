"""HTTP routes, the event stream, the Realtime socket and the guard."""
