"""What core asks of storage and of a cluster, which other packages provide."""
