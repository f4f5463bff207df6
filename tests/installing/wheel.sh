#!/bin/bash
# Builds the wheel, installs it without extras in a new environment, and tries it where there is only loopback.
# Needs Linux, with `unshare` and `ip`.
set -euo pipefail
cd "$(dirname "$0")/../.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export TEST_ENVIRONMENT=$scratch/environment
unset PYTHONDONTWRITEBYTECODE # modules are compiled as they are used, which most of torch never is

.venv/bin/pip wheel --quiet --no-deps --wheel-dir "$scratch" .
.venv/bin/python -m venv "$TEST_ENVIRONMENT"
"$TEST_ENVIRONMENT/bin/pip" install --quiet --no-compile --constraint requirements.txt "$scratch"/*.whl
"$TEST_ENVIRONMENT/bin/python" -P -c 'from detector import Detector; Detector.load()' # the first download

PATH=$PATH:/usr/sbin unshare --map-root-user --net \
    sh -c 'ip link set lo up && .venv/bin/pytest tests/installing/installed.py'
