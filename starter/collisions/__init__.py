"""Elastic collisions."""
