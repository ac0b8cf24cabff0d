"""Find out which of the words that a task forbids or requires the student's code uses."""
