"""Import a submission from memory, rescue what is broken in it, and describe what it raises."""
