"""Worlds in real time: their pace, their clients, their recordings, and what follows each."""
