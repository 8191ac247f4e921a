"""Words, parse trees and their generalization: pure functions that need no model."""
