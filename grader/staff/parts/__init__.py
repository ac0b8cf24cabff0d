"""For each part, what students never get: PART.py generates cases, and PART.toml lists known mistakes."""
