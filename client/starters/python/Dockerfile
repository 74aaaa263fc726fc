# This bot as an image, for a sealed competition. Put the SDK's wheel, bandit_arena-*.whl, in this
# folder, and run: docker build -t my-bot .
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS python
RUN apt-get update && apt-get install -y --no-install-recommends python3 && rm -r /var/lib/apt/lists/*

FROM python AS build
RUN apt-get update && apt-get install -y --no-install-recommends python3-venv && python3 -m venv /venv
COPY bandit_arena-*.whl /tmp/
# A sealed bot has no network, so add every package that it imports to this line.
RUN /venv/bin/pip install --no-cache-dir /tmp/bandit_arena-*.whl
COPY . /bot
# It runs as a user who owns nothing, and cannot keep what Python compiles.
RUN rm /bot/bandit_arena-*.whl && /venv/bin/python -m compileall -q /bot && chmod -R a+rX /bot

FROM python
COPY --from=build /venv /venv
COPY --from=build /bot /bot
# NumPy would start a thread for each of the host's cores, and threads are limited.
ENV OPENBLAS_NUM_THREADS=1 PYTHONUNBUFFERED=1
USER 65534:65534
WORKDIR /bot
CMD ["/venv/bin/python", "bot.py"]
