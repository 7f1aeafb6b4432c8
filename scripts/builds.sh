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
    -pl cli,agent -am package >"$work/log" 2>&1; then
    sed "s|$work/sources/||" "$work/log"
    echo "proofload: the build failed; Maven's messages are above."
    exit 2
  fi
  # One rename publishes it. Should another launcher have been first, its build is as good.
  mv "$work/lib" "$build/" 2>/dev/null || [ -d "$build/lib" ]
  archive_classes Serial &
  archive_classes Z &
  wait
  : >"$build/ready"
}

# Keeps the classes that a short run loads in a form that maps straight in. All works without it too.
archive_classes() {
  jvm_options "$1" -Xms
  "$JAVA_HOME/bin/java" "${jvm[@]}" -Xms64m -XX:TieredStopAtLevel=1 "-XX:ArchiveClassesAtExit=$work/$1.jsa" \
    -cp "$build/lib/*" dev.proofload.cli.Main run "$work/sources/cli/src/main/launcher/Rehearsal.java" \
    --users 10 --iterations 4 --warmup 0 --out "$work/$1" >/dev/null 2>&1 || true
  mv "$work/$1.jsa" "$build/" 2>/dev/null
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
  sum=$({ each_source -exec cksum {} + | LC_ALL=C sort && cat "$JAVA_HOME/release" "$root/scripts/jvm.sh"; } | cksum)
  build=$builds/build.${sum// /-}
  # The launcher's process id becomes Java's. A finished build works in a read-only folder too.
  { mkdir -p "$build" && : >"$build/pid.$$"; } 2>/dev/null || true
  [ ! -f "$build/ready" ] || return 0
  if [ ! -w "$build" ]; then
    echo "proofload: cannot build in $builds: make that folder writable." >&2
    exit 2
  fi
  (
    # The lock only saves doing the work twice.
    if command -v flock >/dev/null; then flock 9; fi
    [ -f "$build/ready" ] || make_build
    remove_old_builds
  ) 9>"$builds/lock" >&2 </dev/null
}
