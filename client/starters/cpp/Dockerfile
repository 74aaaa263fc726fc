# This bot as an image, for a sealed competition. Put the SDK's package, libbandit-arena-dev_*.deb,
# in this folder, and run: docker build -t my-bot .
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS libraries
RUN apt-get update \
 && apt-get install -y --no-install-recommends \
      coinor-libclp1 libcsv3 libfmt9 libgrpc++1.51 libprotobuf32 libsodium23 libutf8proc2 \
 && rm -r /var/lib/apt/lists/*

FROM libraries AS build
COPY libbandit-arena-dev_*.deb /tmp/
RUN apt-get update \
 && apt-get install -y --no-install-recommends cmake g++ make /tmp/libbandit-arena-dev_*.deb
COPY . /src
RUN cmake -S /src -B /build && cmake --build /build --parallel "$(nproc)" && strip /build/bot

FROM libraries
COPY --from=build /build/bot /usr/local/bin/
USER 65534:65534
CMD ["bot"]
