"""Who may do what: users, tokens, sign-ins, and the trail of what staff did."""
