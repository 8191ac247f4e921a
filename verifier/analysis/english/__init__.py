"""What can be read only in English: syntax, names, places, figures and dates."""
