# shellcheck shell=bash
# Sourced by the scripts that build one of this system's libraries again, with only what tableref uses. Such a build has
# the same interface, so it takes the library's place with no other build of tableref.

[[ $# == 1 ]] || { echo "Usage: $0 FOLDER" >&2 && exit 2; }
out=$(realpath -m "$1")
recipe=$(sha256sum <"$0")
# shellcheck source=../needs.sh
source "$(dirname "${BASH_SOURCE[0]}")/../needs.sh"
export MAKEFLAGS=--jobs=${JOBS:-$(nproc)}

# Ends the script if $out is up to date. Otherwise goes into the unpacked source of the installed package $1.
enter_source_of() {
    local name version list apt
    read -r name version < <(dpkg-query -Wf '${source:Package} ${source:Version}\n' "$1")
    recipe="$name $version $recipe"
    [[ $(cat "$out/recipe" 2>/dev/null) != "$recipe" ]] || exit 0
    echo "Building the parts of $name that are used, which takes a few minutes." >&2
    rm -rf "${out:?}"/{lib,licences,recipe}
    mkdir -p "$out"/{lib,licences}

    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    cd "$work" || exit
    # The system's sources of packages, as sources of their code. Its own settings stay as they are.
    mkdir -p sources lists/partial
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
        [[ ! -f $list ]] || sed -E 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$list" >"sources/${list##*/}"
    done
    apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$work/sources"
        -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)")
    # Many of a user's own sources have no code, which is no reason to stop.
    "${apt[@]}" update 2>/dev/null || true
    "${apt[@]}" source "$name" >/dev/null || fail "The source of $name was not found. Check /etc/apt, and the network."
    cd "$name"-*/ || exit
    cp debian/copyright "$out/licences"
    echo "Built from the source package $name $(dpkg-parsechangelog --show-field Version), unchanged, with:" \
        >"$out/licences/SOURCE"
}

# Runs a step of the build, and shows its output only if it fails.
quietly() { "$@" >"$work/step.log" 2>&1 || fail "$(tail -n 30 "$work/step.log")"; }

configure() {
    echo "$*" >>"$out/licences/SOURCE"
    quietly "$@"
}

mark_done() { echo "$recipe" >"$out/recipe"; }
