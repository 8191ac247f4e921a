"""Learners that turn a portal's own data into knowledge for the analysis."""
