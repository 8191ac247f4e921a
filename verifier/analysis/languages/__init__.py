"""Languages other than English: which one a text is in, and what its words are in English."""
