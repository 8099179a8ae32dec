"""Changes are made beside the projections, but are none: a replay leaves them as they are."""

from pitbook.changes.of_play import announce_play
from pitbook.changes.of_staff import STREAMS, announce_staff
from pitbook.log.projector import Projector
from pitbook.rounds.progress import Follower

FOLLOWERS = [Follower((), announce_play, name="changes_of_play")]
PROJECTORS = [Projector(STREAMS, (), announce_staff, name="changes")]
