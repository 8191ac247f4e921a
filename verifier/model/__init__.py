"""The plain types that every room passes around."""
