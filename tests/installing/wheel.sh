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
"$TEST_ENVIRONMENT/bin/python" -P - <<'EOF' # the first download of each encoder
from detector import Detector
from detector.claims import Claim, ClaimIndex, Matcher, NewsText

spanish = "La biblioteca del pueblo abrirá también los domingos a partir del mes que viene."
Detector.load().score([" ".join([spanish] * 8)])
matcher, index, claims = Matcher.load(), ClaimIndex(), [Claim(1, spanish)]
index.add(claims, matcher.encode_claims(claims))
matcher.match([NewsText(spanish)], index)
EOF

PATH=$PATH:/usr/sbin unshare --map-root-user --net \
    sh -c 'ip link set lo up && .venv/bin/pytest tests/installing/installed.py'
