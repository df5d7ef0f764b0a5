# shellcheck shell=bash
# Sourced by the other scripts: goes to the project's root, and installs whatever is missing.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

program=${CARGO_TARGET_DIR:-target}/release/tableref

fail() {
    echo "$*" >&2
    exit 1
}

has() { command -v "$1" >/dev/null; }

# Whether version $1 is $2 or later.
at_least() { [[ $(printf '%s\n' "$1" "$2" | sort -V | head -n 1) == "$2" ]]; }

need_packages() {
    if ! has apt-get; then
        echo "This is not Debian or Ubuntu, so nothing is installed. See docs/install.md for: $*" >&2
        return
    fi
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300)
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    if ((EUID != 0)); then
        has sudo || fail "As root, run: apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    # One broken source among the user's own is no reason to stop.
    "${apt[@]}" update -qq || true
    "${apt[@]}" install -y -qq --no-install-recommends "${missing[@]}"
}

need_rust() {
    local least
    least=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
    is_recent() { has cargo && at_least "$(rustc --version 2>/dev/null | cut -d ' ' -f 2)" "$least"; }
    is_recent && return
    export PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
    is_recent && return
    echo "Installing Rust with rustup, since $least or later is needed" >&2
    if has rustup; then
        rustup toolchain install stable --no-self-update
    else
        need_packages ca-certificates curl
        curl --proto '=https' --tlsv1.2 -fsS https://sh.rustup.rs | sh -s -- -y --no-modify-path
    fi
    export RUSTUP_TOOLCHAIN=stable
}

need_to_build() {
    need_packages build-essential clang cmake libavformat-dev libclang-dev libdav1d-dev libde265-dev libopencv-dev \
        libswscale-dev pkg-config
    need_rust
}

need_to_test() {
    need_to_build
    has ffmpeg || need_packages ffmpeg
    has npm || need_packages nodejs npm
    has chromium || has chromium-browser || if grep -qs '^ID=ubuntu' /etc/os-release; then
        need_packages chromium-browser
    else
        need_packages chromium
    fi
    at_least "$(node --version)" v18 || fail "The browser tests need Node.js 18 or later, and this is $(node --version)."
    [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund
}

build() {
    [[ -x $program ]] || echo "Building. The first time takes five to ten minutes." >&2
    cargo build --release --locked --bin tableref
}
