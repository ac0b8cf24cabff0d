"""What a course chooses: course.toml, the flags that win over it, and its rule for late work."""
