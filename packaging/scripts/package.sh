#!/usr/bin/env bash
# Builds the archives in target/dist. usage: ./dev package [--check]
set -euo pipefail
root=$(readlink -f "$(dirname "$(readlink -f "$0")")/../..")
. "$root/packaging/scripts/jdk.sh"
. "$root/packaging/scripts/builds.sh"
find_jdk
if [ $# -gt 0 ] && [ "$*" != --check ]; then
  echo "usage: ./dev package [--check]" >&2
  exit 2
fi

# A scenario may use all of Java SE, and the JDK's modules that libraries commonly need.
modules=java.se,jdk.attach,jdk.charsets,jdk.compiler,jdk.crypto.cryptoki,jdk.httpserver,jdk.jcmd,jdk.jdwp.agent
modules+=,jdk.jfr,jdk.localedata,jdk.management,jdk.management.agent,jdk.management.jfr,jdk.naming.dns,jdk.naming.rmi
modules+=,jdk.net,jdk.security.auth,jdk.security.jgss,jdk.unsupported,jdk.xml.dom,jdk.zipfs
((JDK_VERSION > 21)) || modules+=,jdk.crypto.ec

# Takes each library's own licence and notices out of its jar.
gather_licences() {
  local jar folder names
  for jar in "$home"/lib/*.jar "$home"/lib/agent/*.jar "$home"/lib/plugins/*/jars/*.jar; do
    names=$(unzip -Z1 "$jar" | grep -iE '(^|/)(licen[cs]e|notice)' | grep -vE '(\.class|/)$') || continue
    folder=$home/licenses/$(basename "$jar" .jar)
    # shellcheck disable=SC2086 # One name on each line.
    (IFS=$'\n' && unzip -qjo "$jar" $names -d "$folder")
  done
}

dist=$root/target/dist
rm -rf "$dist"
mkdir -p "$dist"
work=$(mktemp -d "$dist/work.XXXXXX")
trap 'rm -rf "$work"' EXIT

echo "Building the jars..." >&2
build_command -Darchives
build_modules "$(plugin_modules | paste -sd , -)" -Darchives
for module in $(plugin_modules); do
  install_plugin_jars "$module" "$work/lib"
done
version=$(unzip -p "$work/lib/proofload.jar" META-INF/MANIFEST.MF | sed -n 's/^Implementation-Version: //p' | tr -d '\r')
name=proofload-$version
home=$work/$name
mkdir "$home"
mv "$work/lib" "$work/licenses" "$home/"
gather_licences
cp -R "$root"/{app/cli/src/main/launcher/bin,LICENSE,NOTICE,README.md,docs} "$home/"
(cd "$root" && find examples -type f ! -name pom.xml ! -path '*/target/*' | tar -cf - -T -) | tar -C "$home" -xf -
cp "$root/packaging/scripts/jdk.sh" "$home/lib/"
(cd "$work" && zip -qr "$dist/$name-portable.zip" "$name")

echo "Adding Java $JDK_VERSION..." >&2
rm "$home/bin/proofload.cmd" "$home/lib/jdk.sh"
"$JAVA_HOME/bin/jlink" --add-modules "$modules" --no-header-files --no-man-pages --generate-cds-archive \
  --output "$home/runtime" >/dev/null
cache_classes "$home" "$work"
# tar keeps the jars' times, by which the JVM knows that the caches are theirs.
system=$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m)
tar -C "$work" --owner=0 --group=0 -czf "$dist/$name-$system.tar.gz" "$name"

rm -rf "$work"
(cd "$root" && du -h target/dist/*)
[ $# = 0 ] || exec "$root/packaging/scripts/check-package.sh"
