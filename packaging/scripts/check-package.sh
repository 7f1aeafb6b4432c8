#!/usr/bin/env bash
# Tries the archives, a clone and the libraries as a user would: outside the checkout, in a path with spaces.
# usage: packaging/scripts/check-package.sh [archive] [portable] [clone] [libraries] [recipe]     after ./dev package; all by default
set -euo pipefail
root=$(readlink -f "$(dirname "$(readlink -f "$0")")/../..")
. "$root/packaging/scripts/jdk.sh"

# Prints the home of that version's JDK: JDKnn_HOME, or one in the usual places.
jdk() {
  local home named=JDK$1_HOME
  while IFS= read -r home; do
    grep -qs "^JAVA_VERSION=\"$1[.\"]" "$home/release" && echo "$home" && return
  done < <(echo "${!named:-}" && PROOFLOAD_JAVA_HOME='' jdk_candidates)
  echo "The check needs a JDK $1: point $named at one." >&2
  return 2
}
jdk17=$(jdk 17)
jdk21=$(jdk 21)

scratch=$(mktemp -d "${TMPDIR:-/tmp}/proofload check.XXXXXX")
trap 'kill $(jobs -p) 2>/dev/null; rm -rf "$scratch"' EXIT
cd "$scratch"
unset PROOFLOAD_JAVA_HOME PROOFLOAD_JAVA_OPTS
export JAVA_HOME=$jdk17 PATH=$jdk17/bin:$PATH

# usage: expect STATUS TEXT COMMAND...     the first two are patterns
expect() {
  local status=0
  "${@:3}" >log 2>&1 || status=$?
  if [[ ! $status =~ ^$1$ ]] || ! grep -q -- "$2" log || grep -q '^WARNING:' log; then
    tail -n 60 log
    echo "FAILED with status $status, in place of $1 and '$2' with no warning: ${*:3}"
    exit 1
  fi
  echo "ok  ${*:3}" | sed "s|$scratch/||g; s|$root/||g"
}

tar -xzf "$root"/target/dist/*.tar.gz
mv proofload-[0-9]* archive
archive=$scratch/archive/bin/proofload
version=$("$archive" --version | cut -d ' ' -f 2)
"$archive" demo shop --serve --port 0 >shop 2>&1 &
until base=$(grep -so 'http://[0-9.:]*' shop); do kill -0 $! && sleep 0.2; done
echo '{base: "${base}", load: {rate: 20, duration: 2s}, steps: [{get: /items/1}], require: ["p95 < 20s"]}' >plan.yaml

# Takes a launcher, and the version of Java that it should run on.
use() {
  expect 0 PASS "$1" demo
  expect 0 PASS "$1" run "$base/items/1" --iterations 50
  expect 1 FAIL "$1" run "$base/nowhere" --iterations 5
  expect 0 PASS "$1" run plan.yaml --set "base=$base"
  expect 0 PASS "$1" run archive/examples/java/Ex01Checkout.java --set "base=$base" --iterations 1 --out java
  expect 0 "\"$2\\." cat java/run.json
  expect 0 PASS "$1" try "$root/app/cli/src/test/launcher/Drivers.java"
  expect 0 agent.jar "$1" agent path
  expect 0 'The keys are in' "$1" node init keys
  rm -r java keys
}

check_archive() {
  ln -s "$archive" link
  use ./link "$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' archive/runtime/release)"
  expect 0 'cli.RootCommand source: shared objects file' env PROOFLOAD_JAVA_OPTS=-Xlog:class+load ./link --version
  expect 0 io.netty cat archive/licenses/THIRD-PARTY.txt
  expect 0 org.apache.ignite cat archive/licenses/THIRD-PARTY-proofload-cluster.txt
}

check_portable() {
  unzip -q "$root"/target/dist/*-portable.zip
  mv proofload-[0-9]* portable
  expect 2 'no JDK 21 or later' env PROOFLOAD_JAVA_HOME="$jdk17" portable/bin/proofload --version
  PROOFLOAD_JAVA_HOME=$jdk21 use portable/bin/proofload 21
}

check_clone() {
  git clone -q "file://$root" clone
  PROOFLOAD_JAVA_HOME=$jdk21 use clone/proofload 21
}

check_libraries() {
  # Not the user's own repository. It is kept, since filling it is slow.
  local repository=$root/target/check-repository part
  local maven=(env JAVA_HOME="$jdk21" mvn --batch-mode --no-transfer-progress "-Dmaven.repo.local=$repository")
  rm -rf "$repository/dev/proofload"
  expect 0 Installed "$root/dev" install "-Dmaven.repo.local=$repository"
  for part in proofload proofload-timing; do
    expect 0 '\.java' unzip -l "$repository/dev/proofload/$part/$version/$part-$version-sources.jar"
    expect 0 'dev/proofload/.*\.html' unzip -l "$repository/dev/proofload/$part/$version/$part-$version-javadoc.jar"
  done
  if unzip -Z1 "$repository/dev/proofload/proofload/$version/proofload-$version.jar" |
    grep '\.class$' | grep -v ^dev/proofload/; then
    echo "FAILED: these classes are not relocated. Add their package in packaging/library/pom.xml."
    exit 1
  fi
  cp -R "$root/packaging/library/src/it/spring-boot" .
  expect 0 'Tests run: 4, Failures: 0' "${maven[@]}" -f spring-boot test "-Dproofload.version=$version"
  expect 0 Wrote "$archive" init starter --maven
  expect 0 'BUILD SUCCESS' "${maven[@]}" -f starter test "-Dbase=$base"
  expect 0 PASS "$archive" try --class load.Checkout --classpath starter/target/classes --set "base=$base"
}

# Runs a step of the workflow in docs/guides/ci.md.
step() {
  sed -n "/- name: $1/,/^      - /p" workflow.yml | sed '1,/run: |/d; $d' >step.sh
  bash -e step.sh
}

check_recipe() {
  sed -n '/^```yaml/,/^```$/p' "$root/docs/guides/ci.md" | sed '1d; $d' >workflow.yml
  if command -v actionlint >/dev/null; then
    expect 0 'total 0 errors' actionlint -verbose workflow.yml
  else
    echo "skipped: there is no actionlint on the PATH"
  fi
  cp "$root"/target/dist/*.tar.gz published
  export RUNNER_TEMP=$scratch GITHUB_PATH=$scratch/path GITHUB_STEP_SUMMARY=summary GITHUB_SHA=1a2b BASE=$base
  URL=file://${scratch// /%20}/published SHA256=$(sha256sum published | cut -c 1-64) expect 0 OK step Install
  PATH=$(cat path):$PATH
  expect 0 PASS step Hold
  rm -r load-run
  BASE=$base/nowhere expect 1 FAIL step Hold
  expect 0 'HTTP 404' cat summary
}

[ $# -gt 0 ] || set -- archive portable clone libraries recipe
for part; do
  echo "== $part"
  "check_$part"
done
