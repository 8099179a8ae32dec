"""Whether a rate stands out from that of its peers."""

from math import log

from pitbook_domain.alerts.streaks import Frequency

_MARGIN = 1.5
_CONVINCING = 10.0
# Peers count as this many trials before any is seen, so that a few of theirs decide nothing.
_PRIOR_TRIALS = 100


def stands_out(own: Frequency, peers: Frequency, presumed_rate: float) -> bool:
    """Whether `own` is convincingly above one and a half times the peers' rate."""
    usual = (peers.seen + presumed_rate * _PRIOR_TRIALS) / (peers.trials + _PRIOR_TRIALS)
    bar = _MARGIN * usual
    if own.rate <= bar:
        return False
    misses = own.trials - own.seen
    evidence = own.seen * log(own.rate / bar)
    if misses:
        evidence += misses * log((1 - own.rate) / (1 - bar))
    return evidence >= _CONVINCING
