"""Table counts: whether the chips and the drop agree with the play, and what that posts."""
