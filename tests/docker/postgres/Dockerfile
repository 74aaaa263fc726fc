# A stand-in for the official image, from Debian's package. Its default PGDATA is outside the
# volume, as that of postgres:18 is, so it starts only if the caller sets PGDATA.
ARG BASE=debian:bookworm-slim
FROM ${BASE}
RUN mkdir -p /etc/postgresql-common \
 && echo 'create_main_cluster = false' >/etc/postgresql-common/createcluster.conf \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends postgresql-15 \
 && rm -r /var/lib/apt/lists/*
ENV PATH=/usr/lib/postgresql/15/bin:$PATH PGDATA=/var/lib/postgresql/18/docker LANG=C.UTF-8
RUN install -d -o postgres -g postgres -m 700 /var/lib/postgresql/data
COPY start.sh /
USER postgres
VOLUME /var/lib/postgresql/data
EXPOSE 5432
STOPSIGNAL SIGINT
ENTRYPOINT ["/start.sh"]
CMD ["postgres"]
