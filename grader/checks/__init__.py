"""The assignment as pytest functions, one file a part. docs/adding-a-task.md says how to write one."""
