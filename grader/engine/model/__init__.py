"""The records that a grading is made of. They hold facts, and no sentences."""
