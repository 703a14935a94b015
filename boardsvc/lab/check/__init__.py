"""Tests a program against its protocol, and explains what is wrong with it."""
