#!/bin/bash
# Validates the Compose file, the Helm chart, the alert rules and the workflows, without a container engine.
# The first run installs its tools under DEPLOY_TOOLS, which takes micromamba, and root on Debian 12 for promtool.
set -euo pipefail
cd "$(dirname "$0")"

tools=${DEPLOY_TOOLS:-/var/tmp/newswinnow-deploy-tools}
PATH=$tools/conda/bin:$tools/venv/bin:$tools/debian/usr/bin:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

install_tools() {
    [ -e "$tools/installed" ] && return
    rm -rf "$tools/conda"
    micromamba create --quiet --yes --prefix "$tools/conda" --channel conda-forge \
        actionlint=1.7.12 docker-compose=5.5.1 kubernetes-helm=4.2.0 shellcheck=0.11.0
    python3 -m venv --clear "$tools/venv"
    "$tools/venv/bin/pip" install --quiet --disable-pip-version-check kubernetes-validate==1.37.0
    if ! command -v promtool >/dev/null; then
        # conda-forge's Prometheus has no promtool. Debian's is unpacked, since installing it starts a server.
        apt-get update -qq
        (cd "$scratch" && apt-get download -qq -o APT::Sandbox::User=root prometheus)
        dpkg --extract "$scratch"/prometheus_*.deb "$tools/debian"
    fi
    touch "$tools/installed"
}

# refuses REASON COMMAND...: the command must fail, and say REASON.
refuses() {
    local said
    if said=$("${@:2}" 2>&1) || [[ $said != *"$1"* ]]; then
        echo "This should have been refused for $1: ${*:2}" >&2
        return 1
    fi
}

check_compose() {
    local name passwords=(POSTGRES_PASSWORD REDIS_PASSWORD ELASTIC_PASSWORD)
    local config=(docker-compose --env-file "$scratch/env" --profile gpu config --quiet)
    printf '%s=example\n' "${passwords[@]}" >"$scratch/env"
    "${config[@]}"
    for name in "${passwords[@]}"; do
        refuses "$name" env "$name=" "${config[@]}"
    done
}

check_chart() {
    local example=(helm/newswinnow --values helm/example.yaml)
    helm lint --quiet --strict "${example[@]}"
    helm template desk "${example[@]}" >"$scratch/example.yaml"
    helm template desk helm/newswinnow --set images.app=app,existingSecret=urls,detect.gpu=false >"$scratch/least.yaml"
    kubernetes-validate --strict --quiet "$scratch/example.yaml" "$scratch/least.yaml"
    "$tools/venv/bin/python" helm/check.py "$scratch/example.yaml" "$scratch/least.yaml"
    refuses existingSecret helm template "${example[@]}" --set existingSecret=
    refuses "belongs in the Secret" helm template "${example[@]}" --set settings.database_url=postgresql://db
}

check_alerts() {
    promtool check config --syntax-only prometheus/prometheus.yml
    promtool check rules --lint-fatal prometheus/alerts.yml
    promtool test rules prometheus/alerts.test.yml
}

install_tools
check_compose
check_chart
check_alerts
actionlint ../.github/workflows/*.yml
shellcheck check.sh ../.ci/run ../tests/*/*.sh
echo "The deployment files are valid."
