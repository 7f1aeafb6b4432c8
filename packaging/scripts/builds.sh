# shellcheck shell=bash
# The launcher's builds. Each is made from its own copy of the sources, is named after their checksum
# and never changes, so a rebuild disturbs neither a running test nor Maven's own target folders.

builds=$root/target/builds

# Runs find over the files that make the product, with the given action.
each_source() (
  cd "$root"
  find dev packaging/scripts pom.xml .mvn ./*/pom.xml ./*/*/pom.xml ./*/*/src/main -type f "$@"
)

descriptor=src/main/resources/META-INF/proofload/plugin.properties

# Prints the folder of each module that is a plugin, which is one that has a descriptor.
plugin_modules() (
  cd "$root"
  for module in engine/* protocols/* observe/*; do
    [ ! -f "$module/$descriptor" ] || echo "$module"
  done
)

plugin_name() {
  sed -n 's/^name *= *//p' "$root/$1/$descriptor"
}

# Builds a comma-separated list of modules in $work/sources. Further arguments go to Maven.
build_modules() {
  if ! command -v mvn >/dev/null; then
    echo "proofload: the first run builds Proofload, which needs Maven: install it (mvn)." >&2
    exit 2
  fi
  if ! "$work/sources/dev" mvn --quiet -Dquick -Dmaven.test.skip -Dlauncher.lib="$work/lib" \
    -pl "$1" -am package "${@:2}" >"$work/log" 2>&1; then
    sed "s|$work/sources/||" "$work/log"
    echo "proofload: the build failed; Maven's messages are above."
    exit 2
  fi
}

# Puts the command's jars and the plugins' descriptors in $work/lib. Its arguments go to Maven.
build_command() {
  local module folder sum
  mkdir "$work/sources"
  each_source | tar -C "$root" -cf - -T - | tar -C "$work/sources" -xf -
  build_modules app/cli,observe/agent "$@"
  mkdir "$work/lib/plugins"
  for module in $(plugin_modules); do
    folder=$work/lib/plugins/$(plugin_name "$module")
    mkdir "$folder"
    # Nodes compare this checksum, since each may have built different plugins so far.
    sum=$(cd "$work/sources" && find "$module/src/main" -type f -exec cksum {} + | LC_ALL=C sort | cksum)
    { cat "$work/sources/$module/$descriptor" && echo "sources=$sum"; } >"$folder/plugin.properties"
  done
}

# Moves a built plugin's jars into a lib folder, without those that the command has. Takes the module and the folder.
install_plugin_jars() {
  local jar built=$work/sources/$1/target/quick/plugin
  for jar in "$built"/*.jar; do
    [ ! -f "$2/${jar##*/}" ] || rm "$jar"
  done
  # One rename publishes it, so no run sees half of the jars.
  mv "$built" "$2/plugins/$(plugin_name "$1")/jars"
}

make_build() {
  echo "proofload: building (only on first use and after a change)..."
  # It stays after a successful build, so that a plugin can be built later from the same sources.
  work=$(mktemp -d "$build/work.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  build_command
  ln -s "../../${work##*/}/sources/packaging/scripts/build-plugin.sh" "$work/lib/plugins/build"
  # One rename publishes it. Should another launcher have been first, its build is as good.
  if mv "$work/lib" "$build/" 2>/dev/null; then trap - EXIT; else [ -d "$build/lib" ]; fi
  cp -R "$work/sources/app/cli/src/main/launcher/bin" "$build/"
  ln -sfn "$JAVA_HOME" "$build/runtime"
  cache_classes "$build" "$work"
  : >"$build/ready"
}

# Keeps the classes of a short run in a form that maps straight in. Takes an installation and a scratch folder.
cache_classes() {
  "$1/runtime/bin/java" -cp "$1/lib/proofload.jar" dev.proofload.cli.StartupTraining "$2" >"$2/rehearsal.log" 2>&1 || true
}

# Prints a class path with the jars of $build and of the named plugins, which it builds if need be.
class_path_with() {
  local name path="$build/lib/*"
  for name; do
    [ -d "$build/lib/plugins/$name/jars" ] || "$build/lib/plugins/build" "$name" || return
    path+=":$build/lib/plugins/$name/jars/*"
  done
  echo "$path"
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
