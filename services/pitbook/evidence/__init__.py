"""Evidence packs: one round or dispute, signed, for someone who does not trust the casino."""
