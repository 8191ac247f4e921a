"""Finds candidates and search results among the stored items, and says how rare a word is."""
