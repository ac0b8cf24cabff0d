"""From a score to a final grade: the instructor's marks, lateness, and what is posted."""
