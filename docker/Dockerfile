# The arena image. Its context is the checkout: docker build -f docker/Dockerfile -t bandit-arena .
ARG BASE=debian:bookworm-slim
ARG MICROMAMBA=mambaorg/micromamba:2.3.2
# An earlier image of the `build` stage, to take the compiler's cache from.
ARG CACHE=empty-cache

FROM ${MICROMAMBA} AS micromamba

FROM ${BASE} AS empty-cache
WORKDIR /ccache

FROM ${CACHE} AS cache

# A stage of its own, so that only a change to this list installs the toolchain again.
FROM ${BASE} AS packages
COPY scripts/packages.txt /
RUN sed -n 's/^build //p' /packages.txt | tr ' ' '\n' | grep -vE 'grpc|protobuf' | sort >/wanted

FROM ${BASE} AS toolchain
COPY --from=packages /wanted /tmp/
RUN apt-get update \
 && xargs -a /tmp/wanted apt-get install -y --no-install-recommends \
      ca-certificates libgmock-dev libgtest-dev \
 && rm -r /var/lib/apt/lists/*
COPY --from=micromamba /bin/micromamba /usr/local/bin/
COPY docker/environment.yml /tmp/
RUN micromamba create --yes --root-prefix /opt/mamba --prefix /opt/grpc --file /tmp/environment.yml

FROM toolchain AS sources
COPY CMakeLists.txt LICENSE /src/
COPY cmake /src/cmake
COPY game /src/game
COPY proto /src/proto
COPY adversaries /src/adversaries
COPY client /src/client
COPY server /src/server
COPY docker/gather.sh /src/docker/

FROM sources AS build
COPY --from=cache /ccache /ccache
ENV CCACHE_DIR=/ccache CCACHE_MAXSIZE=200M
# A unity build parses the libraries' headers far less often. An RPATH, unlike a RUNPATH, also holds
# for Debian's libraries, so that none of them brings the older OpenSSL into the process.
RUN cmake -S /src -B /build -G Ninja -DARENA_TESTS=OFF -DCMAKE_PREFIX_PATH=/opt/grpc \
      -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=16 -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
      -DCMAKE_EXE_LINKER_FLAGS="-fuse-ld=mold -L/opt/grpc/lib -Wl,-rpath=/opt/grpc/lib,--disable-new-dtags" \
 && ninja -C /build -j "$(nproc)" -k 0 arena \
 && /src/docker/gather.sh /out

# Running this stage builds and runs the C++ tests; arguments go to ctest. As a step of the build,
# they would hold up every image, since Docker's classic builder skips no stage.
FROM build AS test
COPY tests /src/tests
ENTRYPOINT ["nice", "sh", "-c", "cmake /build -DARENA_TESTS=ON && ninja -C /build -j $(nproc) -k 0 \
  && ctest --test-dir /build -j $(nproc) --output-on-failure --no-tests=error \"$@\"", "ctest"]

FROM ${BASE} AS arena
RUN apt-get update \
 && apt-get install -y --no-install-recommends \
      ca-certificates coinor-libclp1 libarchive13 libcsv3 libfmt9 libprometheus-cpp-core1.0 \
      libsoci-postgresql4.0 libsoci-sqlite3-4.0 libsodium23 libspdlog1.10 libtomlplusplus3 \
      libutf8proc2 \
 && rm -r /var/lib/apt/lists/* \
 && useradd --uid 7070 --user-group --home-dir /data arena \
 && install -d -o arena -g arena -m 700 /data
COPY --from=build /out /
COPY docker/health.sh /usr/local/bin/arena-health
# A missing library fails the build, and not the first start.
RUN chmod 755 /usr/local/bin/arena-health && arena --version
# gRPC's EventEngine hands each message to another thread, which nearly halves the rate of one lane.
ENV GRPC_EXPERIMENTS=-event_engine_client,-event_engine_listener,-event_engine_for_all_other_endpoints
USER 7070:7070
WORKDIR /data
VOLUME /data
EXPOSE 7070 7080
HEALTHCHECK --interval=3s --timeout=5s --start-period=90s --retries=10 CMD ["arena-health"]
ENTRYPOINT ["arena"]
CMD ["serve", "--listen", "0.0.0.0:7070", "--web", "0.0.0.0:7080", "--data", "/data"]
