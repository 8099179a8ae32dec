"""What is recorded of alerts."""

from msgspec import field

from pitbook.access.trail import TrailEvent
from pitbook_domain.alerts.alert import Alert
from pitbook_domain.catalogue import Blob, StaffEvent

# One stream for all; each event's topic is its alert's id.
ALERTS = "alerts"


class AlertEvent(StaffEvent):
    STREAMS = (ALERTS,)

    number: int


class AlertRaised(AlertEvent, tag="alert_raised"):
    alert: Alert = field(name="lead")


class AlertExtended(AlertEvent, tag="alert_extended"):
    alert: Alert = field(name="lead")


class AlertDecided(AlertEvent, tag="alert_decided"):
    status: str
    reason: Blob


class AlertAcknowledged(TrailEvent, tag="alert_acknowledged"):
    alert: str


class AlertDismissed(TrailEvent, tag="alert_dismissed"):
    alert: str
