"""The one port that AIs and GUIs share. A client's first line says which it is."""
