"""What the student's own code and answers say about the cause of a failure. Nothing here changes a score."""
