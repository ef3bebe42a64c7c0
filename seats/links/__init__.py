"""Links to bots that run as programs of their own."""
