"""What the analysis knows before it reads an item: places, subjects and word statistics."""
