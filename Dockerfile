# The webhook service. See docs/service.md.
FROM python:3.12-slim-bookworm AS build
WORKDIR /source
RUN python -m venv /opt/nitmend
# The pinned libraries first, so that a change to the code does not install them again.
COPY requirements/base.txt requirements/build.txt requirements/
RUN /opt/nitmend/bin/pip install --no-cache-dir --no-deps --requirement requirements/base.txt
COPY . .
RUN PIP_CONSTRAINT=requirements/build.txt /opt/nitmend/bin/pip install --no-cache-dir --no-deps .

FROM python:3.12-slim-bookworm
RUN useradd --uid 10001 --create-home --home-dir /data nitmend
COPY --from=build /opt/nitmend /opt/nitmend
ENV PATH="/opt/nitmend/bin:$PATH"
USER 10001
# The SQLite queue is here, unless NITMEND_DATABASE_URL is set.
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s --timeout=10s CMD ["python", "-I", "-c", \
    "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["nitmend"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
