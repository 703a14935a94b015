"""EinStein würfelt nicht, for Arduino boards."""
