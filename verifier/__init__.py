"""Decides which news items belong together, and shows why."""
