"""Routes for a load balancer or a container's health check. They need no token."""

from typing import TypedDict

from pitbook.log.appending import try_appending
from pitbook.web.routes import Routes, current_book

routes = Routes("Health", "Whether this process can work.", prefix="")


class Health(TypedDict):
    status: str


@routes.get("/healthz")
@routes.answers(Health)
def get_health() -> Health:
    """The process answers"""
    return {"status": "ok"}


@routes.get("/readyz")
@routes.answers(Health)
def get_readiness() -> Health:
    """Events can be recorded

    That takes Postgres alone: Redis and the workers may be down.
    """
    with current_book().connection() as connection:
        try_appending(connection)
    return {"status": "ok"}
