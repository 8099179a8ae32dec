# One image for every part: `api` (the default), `worker`, `scheduler` and `migrate`.
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY pyproject.toml README.md ./
COPY domain domain
COPY migrations migrations
COPY services services
COPY ops ops
RUN python -m venv /opt/pitbook \
    && /opt/pitbook/bin/pip install --no-cache-dir --constraint ops/constraints.txt .

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --create-home pitbook \
    && install -d -o pitbook -g pitbook -m 700 /var/lib/pitbook
COPY --from=build /opt/pitbook /opt/pitbook
ENV PATH=/opt/pitbook/bin:$PATH PITBOOK_DATA=/var/lib/pitbook PYTHONUNBUFFERED=1
USER 10001
WORKDIR /var/lib/pitbook
# The signing key and the outside copies of the seals.
VOLUME /var/lib/pitbook
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz', timeout=4)"]
ENTRYPOINT ["pitbook"]
CMD ["api", "--host", "0.0.0.0", "--port", "8000"]
