"""The Kafka worker and the relay."""
