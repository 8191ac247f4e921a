"""A front page from the stream: top stories, their cards, and threads. No models."""
