"""The handout: its pages for a course, and the excerpts that feedback shows."""
