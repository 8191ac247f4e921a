"""The items held in memory: their word statistics, and the search for candidates among them."""
