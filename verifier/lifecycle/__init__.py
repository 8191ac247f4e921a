"""What sources said: what each delivery means, and which items may be shown. No models."""
