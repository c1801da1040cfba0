"""Where OKM starts, and with how many clusters."""
