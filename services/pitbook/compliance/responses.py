"""A daily report as an HTTP answer, whose headers say how it stands."""

from flask import Response

from pitbook.compliance.downloads import ReportDownload
from pitbook.web.downloads import response_of


def report_response(download: ReportDownload) -> Response:
    answer = response_of(download)
    if download.version is not None:
        answer.headers["Report-Version"] = str(download.version)
    if download.version is not None or download.is_stale:
        answer.headers["Report-Stale"] = str(download.is_stale).lower()
    return answer
