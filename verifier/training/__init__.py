"""Makes weights from labelled pairs, and measures them."""
