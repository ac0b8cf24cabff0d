"""Find a student's modules among whatever they handed in."""
