# shellcheck shell=bash
# The launcher's builds. Each is made from its own copy of the sources, is named after their checksum
# and never changes, so a rebuild disturbs neither a running test nor Maven's own target folders.

builds=$root/target/builds

# Runs find over the files that make the product, with the given action.
each_source() (
  cd "$root"
  find pom.xml .mvn ./*/pom.xml ./*/src/main -type f "$@"
)

make_build() {
  if ! command -v mvn >/dev/null; then
    echo "proofload: the first run builds Proofload, which needs Maven: install it (mvn)." >&2
    exit 2
  fi
  echo "proofload: building (only on first use and after a change)..."
  work=$(mktemp -d "$builds/work.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  mkdir "$work/sources"
  each_source | tar -C "$root" -cf - -T - | tar -C "$work/sources" -xf -
  if ! "$root/dev" mvn --quiet -f "$work/sources" -Dquick -Dmaven.test.skip -Dlauncher.lib="$work/lib" \
    -pl cli -am package >"$work/log" 2>&1; then
    sed "s|$work/sources/||" "$work/log"
    echo "proofload: the build failed; Maven's messages are above."
    exit 2
  fi
  # One rename publishes it. Should another launcher have been first, its build is as good.
  mv "$work/lib" "$build/" 2>/dev/null || [ -d "$build/lib" ]
}

# Removes the builds that no live process uses.
remove_old_builds() {
  local old user
  for old in "$builds"/build.*; do
    for user in "$old"/pid.*; do
      [ -e "$user" ] && ps -p "${user##*.}" >/dev/null 2>&1 && continue 2
      [ -d "/proc/${user##*.}" ] && continue 2
    done
    rm -rf "$old"
  done
}

# Sets $build to a folder whose lib/ holds the jars of today's sources.
find_build() {
  local sum
  sum=$(each_source -exec cksum {} + | LC_ALL=C sort | cksum)
  build=$builds/build.${sum// /-}
  # The launcher's process id becomes Java's. A finished build works in a read-only folder too.
  { mkdir -p "$build" && : >"$build/pid.$$"; } 2>/dev/null || true
  [ ! -d "$build/lib" ] || return 0
  if [ ! -w "$build" ]; then
    echo "proofload: cannot build in $builds: make that folder writable." >&2
    exit 2
  fi
  (
    # The lock only saves doing the work twice.
    if command -v flock >/dev/null; then flock 9; fi
    [ -d "$build/lib" ] || make_build
    remove_old_builds
  ) 9>"$builds/lock" >&2 </dev/null
}
