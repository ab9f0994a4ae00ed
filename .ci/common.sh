# shellcheck shell=bash
# What the scripts here share. Every check runs, and `conclude` lists those that failed or were skipped.

failed=()
skipped=()

# check NAME COMMAND...
check() {
  local name=$1
  shift
  printf '\n=== %s\n' "$name"
  "$@" || failed+=("$name")
}

# Whether system packages can be installed without asking for a password.
can_install() {
  command -v apt-get >/dev/null && { [[ $(id -u) == 0 ]] || sudo -n true 2>/dev/null; }
}

# provide PROGRAM DEBIAN_PACKAGE: succeeds if the program is on PATH, or could be installed.
provide() {
  command -v "$1" >/dev/null && return
  can_install || return
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  [[ $(id -u) == 0 ]] || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq && "${as_root[@]}" apt-get install -qqy --no-install-recommends "$2" >/dev/null
}

# Fails if a check failed or, where $CI is set, if one was skipped.
conclude() {
  ((${#skipped[@]})) && printf '\n!!! SKIPPED %s\n' "${skipped[@]}" >&2
  ((${#failed[@]})) && printf '\n!!! FAILED %s\n' "${failed[@]}" >&2
  [[ ${#failed[@]} == 0 && (${#skipped[@]} == 0 || -z ${CI:-}) ]]
}
