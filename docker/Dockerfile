# From the repository's root:
#
#   docker build -f docker/Dockerfile --target app -t newswinnow .
#   docker build -f docker/Dockerfile --target gpu -t newswinnow-gpu .

FROM python:3.11-slim-bookworm AS base
# Every library keeps its cache under HOME, the encoders included.
ENV HOME=/cache \
    MALLOC_ARENA_MAX=1 \
    NEWSWINNOW_HOME=/data \
    PIP_DISABLE_PIP_VERSION_CHECK=1 \
    PIP_NO_CACHE_DIR=1 \
    PIP_ROOT_USER_ACTION=ignore \
    PYTHONUNBUFFERED=1
RUN groupadd --gid 10001 newswinnow \
    && useradd --uid 10001 --gid 10001 --home-dir /cache --no-create-home newswinnow \
    && install --directory --owner 10001 --group 10001 --mode 700 /cache /data
WORKDIR /data
ENTRYPOINT ["newswinnow"]


FROM base AS gpu
# torch runs some CUDA operations through Triton, which compiles their launchers when they are first used.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends gcc libc6-dev \
    && rm -r /var/lib/apt/lists/*
# PyPI's torch brings its CUDA libraries, and the container runtime the driver.
RUN --mount=source=requirements.txt,target=/tmp/requirements.txt \
    pip install --constraint /tmp/requirements.txt torch
RUN --mount=target=/src \
    pip install --constraint /src/requirements.txt '/src[cluster]'
# With `auto`, a worker that was given no GPU would score on the CPU without a word.
ENV NEWSWINNOW_DEVICE=cuda \
    NEWSWINNOW_MODEL=large \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 10001:10001
CMD ["worker", "--queue", "detect"]


FROM base AS app
RUN --mount=source=requirements.txt,target=/tmp/requirements.txt \
    pip install --constraint /tmp/requirements.txt --no-deps --index-url https://download.pytorch.org/whl/cpu torch
RUN --mount=target=/src \
    pip install --constraint /src/requirements.txt '/src[cluster,splash]'
USER 10001:10001
EXPOSE 8000
CMD ["serve", "--host", "0.0.0.0"]
