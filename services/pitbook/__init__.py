"""The service: one folder for each capability, wired together at the top."""

import pitbook_domain  # noqa: F401 (it forwards the moved names of both packages)
