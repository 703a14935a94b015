"""The HTTP port: the site, its guards and the routes that no game owns."""
