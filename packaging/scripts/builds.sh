# shellcheck shell=bash
# The launcher's builds. Each is made from its own copy of the sources, is named after their checksum
# and never changes, so a rebuild disturbs neither a running test nor Maven's own target folders.

builds=$root/target/builds

# Runs find over the files that make the product, with the given action.
each_source() (
  cd "$root"
  find pom.xml .mvn ./*/pom.xml ./*/*/pom.xml ./*/*/src/main -type f "$@"
)

# Puts the command's jars in $work/lib. Its arguments go to Maven.
build_jars() {
  if ! command -v mvn >/dev/null; then
    echo "proofload: the first run builds Proofload, which needs Maven: install it (mvn)." >&2
    exit 2
  fi
  mkdir "$work/sources"
  each_source | tar -C "$root" -cf - -T - | tar -C "$work/sources" -xf -
  if ! "$root/dev" mvn --quiet -f "$work/sources" -Dquick -Dmaven.test.skip -Dlauncher.lib="$work/lib" \
    -pl app/cli,observe/agent -am package "$@" >"$work/log" 2>&1; then
    sed "s|$work/sources/||" "$work/log"
    echo "proofload: the build failed; Maven's messages are above."
    exit 2
  fi
  # Ignite offers a JDBC driver and a JCache provider, which any scenario that looks for its own would load and trip over.
  mkdir -p "$work/blank/META-INF/services"
  touch "$work"/blank/META-INF/services/{java.sql.Driver,javax.cache.spi.CachingProvider}
  "$JAVA_HOME/bin/jar" --update --file "$work"/lib/ignite-core-*.jar -C "$work/blank" META-INF/services
}

make_build() {
  echo "proofload: building (only on first use and after a change)..."
  work=$(mktemp -d "$builds/work.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  build_jars
  # One rename publishes it. Should another launcher have been first, its build is as good.
  mv "$work/lib" "$build/" 2>/dev/null || [ -d "$build/lib" ]
  cp -R "$work/sources/app/cli/src/main/launcher/bin" "$build/"
  ln -sfn "$JAVA_HOME" "$build/runtime"
  cache_classes "$build" "$work"
  : >"$build/ready"
}

# Keeps the classes of a short run in a form that maps straight in. Takes an installation and a scratch folder.
cache_classes() {
  "$1/runtime/bin/java" -cp "$1/lib/proofload.jar" dev.proofload.cli.StartupTraining "$2" >"$2/rehearsal.log" 2>&1 || true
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

# Sets $build to a folder that is laid out as an archive is, with the jars of today's sources in lib/.
find_build() {
  local sum
  sum=$({ each_source -exec cksum {} + | LC_ALL=C sort && cat "$JAVA_HOME/release" && echo "$JAVA_HOME"; } | cksum)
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
