"""The code behind conform.py."""
