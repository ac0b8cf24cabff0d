"""The pages for staff: the class, and each student's work."""
