"""One writer for each truth, and one for what is served. `make lint` keeps each to its owner."""
