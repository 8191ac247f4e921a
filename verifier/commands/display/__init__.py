"""How commands talk to a terminal."""
