"""A stored world, served to GUIs as if it were live."""
