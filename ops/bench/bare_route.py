"""The baseline for one event a request: a Flask route that only inserts a row."""

import os

from flask import Flask, request
from psycopg_pool import ConnectionPool


def make_app() -> Flask:
    app = Flask(__name__)
    pool = ConnectionPool(
        os.environ["BARE_URL"], kwargs={"autocommit": True}, max_size=8, open=True
    )

    @app.post("/api/v1/events")
    def insert() -> dict[str, int]:
        with pool.connection() as connection:
            connection.execute("INSERT INTO bare (body) VALUES (%s)", (request.get_data(),))
        return {"recorded": 1}

    return app
