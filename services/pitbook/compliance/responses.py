"""A download as an HTTP answer, for the API and the console alike."""

import os

from flask import Response, send_file

from pitbook.compliance.downloads import Download


def response_of(download: Download) -> Response:
    answer = send_file(
        download.file,
        download.media_type,
        as_attachment=True,
        download_name=download.name,
        conditional=False,
    )
    answer.content_length = os.fstat(download.file.fileno()).st_size
    if download.version is not None:
        answer.headers["Report-Version"] = str(download.version)
    if download.version is not None or download.is_stale:
        answer.headers["Report-Stale"] = str(download.is_stale).lower()
    return answer
