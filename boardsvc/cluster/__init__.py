"""Several nodes on one PostgreSQL. Only `--database` imports this."""
