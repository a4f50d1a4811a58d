"""Celery: the broker, the workers and their tasks."""
