"""What editors rule: their actions, and Undo. No models."""
