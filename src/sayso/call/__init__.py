"""One spoken conversation."""
