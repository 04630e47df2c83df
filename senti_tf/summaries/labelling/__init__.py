"""Drawing rows to label, and correcting the shares with them once they are."""
