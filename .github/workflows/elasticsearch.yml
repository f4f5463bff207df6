name: Elasticsearch

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  cluster:
    name: Cluster tests on Elasticsearch ${{ matrix.version }}
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        version: [8.19.19, 9.5.2]
    env:
      TEST_ELASTICSEARCH_IMAGE: docker.elastic.co/elasticsearch/elasticsearch:${{ matrix.version }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install PostgreSQL, Redis and RabbitMQ
        run: sudo --preserve-env=TEST_ELASTICSEARCH_IMAGE tests/services/cluster.sh
      - name: Pull Elasticsearch, outside any test's time limit
        run: docker pull "$TEST_ELASTICSEARCH_IMAGE"
      - name: Install newswinnow, with torch's CPU build
        run: |
          python3 -m venv .venv
          .venv/bin/pip install --constraint requirements.txt --no-deps --index-url https://download.pytorch.org/whl/cpu torch
          make install
      # Not as root: the tests would then start their servers as `nobody`, who cannot use Docker.
      - run: make test-cluster
