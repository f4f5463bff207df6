#!/bin/bash
# A real Splash 3.5 on Debian 12, on loopback, for the rendering tests.
#
#   splash.sh install        as root; does nothing the second time
#   splash.sh start [PORT]   prints the address for TEST_SPLASH_URL
#   splash.sh stop
set -euo pipefail

prefix=${SPLASH_PREFIX:-/var/tmp/newswinnow-splash}
venv=$prefix/venv
state=$prefix/state
packages=(curl fonts-dejavu-core python3-pyqt5 python3-pyqt5.qtwebengine python3-pyqt5.qtwebkit python3-venv xauth xvfb)

install() {
    if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
    fi
    [ -e "$venv/installed" ] && return
    umask 022
    /usr/bin/python3 -m venv --clear --system-site-packages "$venv"
    "$venv/bin/pip" install --quiet splash==3.5 lupa==2.9
    cd "$venv"/lib/python3*/site-packages/splash
    # Splash predates Python 3.10: json.loads has no encoding now, and PyQt takes no float for an int.
    sed -i -E 's/(json\.loads\(content), encoding=[^)]*\)/\1)/' render_options.py
    sed -i -E 's/(timer\.start)\((time_ms|timeout \* 1000|timeout_ms|timeout|delay)\)/\1(int(\2))/' \
        browser_tab.py qtrender_lua.py network_manager.py
    # Its scripts need Lua 5.2, which lupa ships beside its default.
    sed -i -E 's/^(\s*)import lupa$/\1import lupa.lua52 as lupa/' ./*.py
    touch "$venv/installed"
}

start() {
    local port=${1:-8050} as_user=()
    stop
    mkdir -p "$state"
    chmod 700 "$state"
    if [ "$(id -u)" = 0 ]; then
        chown nobody "$state"
        as_user=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
    fi
    cd "$state"
    env -i PATH=/usr/bin:/bin HOME="$state" XDG_RUNTIME_DIR="$state" setsid "${as_user[@]}" \
        "$venv/bin/python" -m splash.server --ip 127.0.0.1 --port "$port" --disable-ui \
        --browser-engines webkit --slots 8 >"$prefix/log" 2>&1 </dev/null &
    echo $! >"$prefix/pid"
    for _ in $(seq 300); do
        if curl --fail --silent --noproxy '*' --output /dev/null "http://127.0.0.1:$port/_ping"; then
            echo "http://127.0.0.1:$port"
            return
        fi
        sleep 0.2
    done
    tail "$prefix/log" >&2
    return 1
}

stop() {
    [ -e "$prefix/pid" ] || return 0
    local pid
    pid=$(cat "$prefix/pid")
    # After a reboot the number may be another program's.
    if grep -qs splash.server "/proc/$pid/cmdline"; then
        kill -- "-$pid"
        for _ in $(seq 50); do
            grep -qs splash.server "/proc/$pid/cmdline" || break
            sleep 0.1
        done
    fi
    rm "$prefix/pid"
}

case ${1:-} in
install | start | stop) "$@" ;;
*)
    echo "usage: $0 install | start [PORT] | stop" >&2
    exit 2
    ;;
esac
