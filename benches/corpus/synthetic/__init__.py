"""Invented documents and tasks. Every text, rule and label here is model-written."""
