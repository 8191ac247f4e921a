"""Growing a taxonomy from search results, and editors' changes to it."""
