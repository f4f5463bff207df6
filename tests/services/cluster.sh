#!/bin/bash
# Installs the servers that `make test-cluster` starts, on Debian 12, as root. It does nothing the second time.
set -euo pipefail

opensearch=${TEST_OPENSEARCH_PREFIX:-/opt/newswinnow-opensearch}
packages=(pgbouncer postgresql rabbitmq-server redis-server)

if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
fi
if [ -z "${TEST_ELASTICSEARCH_IMAGE:-}" ] && [ ! -d "$opensearch/libexec/opensearch/plugins" ]; then
    umask 022
    [ -x "$opensearch/libexec/opensearch/bin/opensearch" ] ||
        micromamba create --quiet --yes --prefix "$opensearch" --channel conda-forge opensearch=3.5.0
    mkdir "$opensearch/libexec/opensearch/plugins" # the server wants one, and the package has none
fi
