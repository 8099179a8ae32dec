"""A download as an HTTP answer, for the API and the console alike."""

import os

from flask import Response, send_file

from pitbook.downloads import Download


def response_of(download: Download) -> Response:
    file = download.file
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    answer = send_file(
        file,
        download.media_type,
        as_attachment=True,
        download_name=download.name,
        conditional=False,
    )
    answer.content_length = size
    # In place of Flask's `no-cache`, which would let a proxy keep a copy.
    answer.headers["Cache-Control"] = "no-store"
    return answer
