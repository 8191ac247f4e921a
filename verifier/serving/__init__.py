"""What is served: one function of what was said, measured and ruled, and ways to read it."""
