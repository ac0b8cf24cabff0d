"""Grades one submission of any assignment. Students get it, so it needs only pytest. See docs/architecture.md."""
