"""Runs the rules on a pair and weighs what they find."""
