"""Prompts for a language model, and the reading of its replies. It knows texts, and no clusters."""
