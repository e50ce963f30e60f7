"""The one action of the tracker, which stands for any word."""
