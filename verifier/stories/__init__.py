"""Decides which story a seed belongs to."""
