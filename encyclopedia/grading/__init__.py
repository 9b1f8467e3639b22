"""How two states of an entry differ, and how grave each difference is."""
