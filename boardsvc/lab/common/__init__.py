"""What the lab's tools share."""
