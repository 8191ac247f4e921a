"""The stories that the chain forms, and which items are copies of one text."""
