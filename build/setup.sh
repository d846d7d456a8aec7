#!/usr/bin/env bash
# Installs the Debian packages that a job (sandbox, build, test, bench or package) needs and this machine lacks.
set -euo pipefail

packages=(bubblewrap build-essential pkg-config libgtk-3-dev libwebkit2gtk-4.1-dev)
case "$1" in
sandbox) packages=(bubblewrap) ;;
test) packages+=(xvfb xdotool imagemagick) ;;
bench) packages+=(xvfb xdotool imagemagick ripgrep) ;;
package) packages+=(nsis imagemagick zip) ;;
esac

command -v dpkg-query >/dev/null || exit 0

missing=()
for package in "${packages[@]}"; do
  [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
done
[ ${#missing[@]} -gt 0 ] || exit 0

echo "Installing Debian packages: ${missing[*]}" >&2
as_root=()
[ "$(id -u)" = 0 ] || as_root=(sudo)
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}"
