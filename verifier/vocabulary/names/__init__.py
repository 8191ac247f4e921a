"""New names from readers' queries, and the list of accepted ones."""
