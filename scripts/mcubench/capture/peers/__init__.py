"""The other end of a handshake, on the host."""
