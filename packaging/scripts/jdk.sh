# shellcheck shell=bash
# Sets JAVA_HOME to the newest JDK on this machine, or to PROOFLOAD_JAVA_HOME if that is set.

jdk_candidates() {
  if [ -n "${PROOFLOAD_JAVA_HOME:-}" ]; then
    printf '%s\n' "$PROOFLOAD_JAVA_HOME"
    return
  fi
  local javac
  if javac=$(command -v javac); then
    javac=$(readlink -f "$javac")
    printf '%s\n' "${javac%/bin/javac}"
  fi
  printf '%s\n' "${JAVA_HOME:-}" /usr/lib/jvm/* /usr/java/* /opt/java/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*
}

find_jdk() {
  local home line best=
  JDK_VERSION=20
  while IFS= read -r home; do
    [ -x "$home/bin/javac" ] && [ -r "$home/release" ] || continue
    while IFS= read -r line; do
      if [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]] && ((BASH_REMATCH[1] > JDK_VERSION)); then
        JDK_VERSION=${BASH_REMATCH[1]}
        best=$home
      fi
    done <"$home/release"
  done < <(jdk_candidates)
  if [ -z "$best" ]; then
    echo "proofload: no JDK 21 or later found: install one (such as Temurin 25), or point PROOFLOAD_JAVA_HOME at it." >&2
    exit 2
  fi
  export JAVA_HOME=$best
}
