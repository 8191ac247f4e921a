"""Term tagging: dependency arcs, a self-organizing map of terms, and concepts for its cells."""
