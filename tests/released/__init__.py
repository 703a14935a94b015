"""What was written against the last release. It stays as it was, and must keep working."""
