"""An entry's page, composed once for every writer."""
