"""Grades the elastic collisions assignment."""
