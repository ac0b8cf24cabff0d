"""`grader class`: from a platform's bulk download to feedback pages and a filled gradebook."""
