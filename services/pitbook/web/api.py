"""Routes for a load balancer or a container's health check. They need no token."""

from marshmallow import Schema, fields

from pitbook.web.routes import Routes, current_book

routes = Routes("Health", "Whether this process can work.", prefix="")


class HealthSchema(Schema):
    status = fields.String()


@routes.get("/healthz")
@routes.answers(HealthSchema)
def healthz() -> dict[str, str]:
    """The process answers"""
    return {"status": "ok"}


@routes.get("/readyz")
@routes.answers(HealthSchema)
def readyz() -> dict[str, str]:
    """Events can be recorded

    That takes Postgres alone: Redis and the workers may be down.
    """
    with current_book().connection() as connection:
        connection.execute("SELECT FROM streams LIMIT 1")
    return {"status": "ok"}
