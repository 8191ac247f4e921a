"""Reads an item once, into a Profile."""
