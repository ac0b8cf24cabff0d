"""The files in lab/ are an assignment's checks, and not tests of the kit."""

collect_ignore = ["lab"]
