"""Users' text and records as the tree that every writer takes."""
