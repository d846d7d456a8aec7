#!/usr/bin/env bash
# package.sh VERSION [linux|windows|commands|mac]…
# Writes packages to build/dist; by default all that this system can build. Run it through `make package`.
set -euo pipefail
umask 022

version=$1
numeric_version=${version%%[-+]*} # Windows and macOS take only the three numbers
ldflags="-s -w -X main.version=$version"
dist=$PWD/build/dist
notices=$PWD/build/bin/NOTICES.txt
temp_dir=$(mktemp -d)
trap 'rm -rf "$temp_dir"' EXIT

# compile_binary OS ARCH OUTPUT [FLAG]… builds without cgo: the commands anywhere, and the window for Windows.
compile_binary() {
  CGO_ENABLED=0 GOOS=$1 GOARCH=$2 go build -trimpath -ldflags "$ldflags" "${@:4}" -o "$3" .
}

# embed_resources gives a Windows program its icon, version and manifest.
embed_resources() {
  build/tools/go-winres patch --in build/windows/winres.json --no-backup --file-version "$numeric_version" --product-version "$version" "$1"
}

create_tarball() { tar -C "$temp_dir" --sort=name --owner=0 --group=0 --numeric-owner -czf "$dist/$1.tar.gz" "$1"; }

package_linux() {
  local name arch deb=$temp_dir/debian/sidenote
  name=sidenote_${version}_linux_$(go env GOARCH)
  arch=$(dpkg --print-architecture)
  DESTDIR='' build/install.sh add "$temp_dir/$name" sidenote
  strip "$temp_dir/$name/bin/sidenote"
  create_tarball "$name"

  mkdir -p "$deb/DEBIAN"
  mv "$temp_dir/$name" "$deb/usr"
  mv "$deb"/usr/share/zsh/{site-functions,vendor-completions}
  mv "$deb"/usr/share/doc/sidenote/{NOTICES.txt,copyright}
  mkdir "$deb/usr/share/sidenote" # a minimal system omits /usr/share/doc
  mv "$deb"/usr/share/{doc/sidenote,sidenote}/apparmor-profile
  touch "$temp_dir/debian/control" # dpkg-shlibdeps must run in a source package
  local depends
  depends=$(cd "$temp_dir" && dpkg-shlibdeps -O "$deb/usr/bin/sidenote")
  {
    echo "Version: ${version//-/\~}" # so that 1.0.0-rc1 sorts before 1.0.0
    echo "Architecture: $arch"
    echo "Installed-Size: $(du -sk "$deb/usr" | cut -f1)"
    echo "Depends: bubblewrap (>= 0.5), ${depends#*=}"
  } | sed '/^Package:/r /dev/stdin' build/linux/control >"$deb/DEBIAN/control"
  install -m 755 build/linux/{postinst,prerm} "$deb/DEBIAN"
  (cd "$deb" && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)
  dpkg-deb --root-owner-group -Zgzip --build "$deb" "$dist/$name.deb" >/dev/null
}

package_windows() {
  local dir=$temp_dir/installer
  compile_binary windows amd64 "$dir/Sidenote.exe" -tags production -ldflags "$ldflags -H windowsgui"
  compile_binary windows amd64 "$dir/bin/sidenote.exe"
  embed_resources "$dir/Sidenote.exe"
  embed_resources "$dir/bin/sidenote.exe"
  cp "$notices" "$dir"
  convert build/appicon.png -define icon:auto-resize=256,48,32,16 "$temp_dir/icon.ico"
  convert build/appicon.png -resize 256 -background '#ebf0fc' -gravity center -extent 328x628 -alpha off "BMP3:$temp_dir/side.bmp"
  makensis -V2 -WX -DVERSION="$version" -DNUMBER="$numeric_version" -DFILES="$dir" -DPICTURES="$temp_dir" \
    -DOUTPUT="$dist/sidenote_${version}_windows_amd64_setup.exe" build/windows/installer.nsi
}

package_commands() {
  local arch name
  for arch in amd64 arm64; do
    name=sidenote-commands_${version}_darwin_$arch
    compile_binary darwin "$arch" "$temp_dir/$name/sidenote"
    cp "$notices" "$temp_dir/$name"
    create_tarball "$name"

    name=sidenote-commands_${version}_windows_$arch
    compile_binary windows "$arch" "$temp_dir/$name/sidenote.exe"
    embed_resources "$temp_dir/$name/sidenote.exe"
    cp "$notices" "$temp_dir/$name"
    (cd "$temp_dir" && zip -qrX "$dist/$name.zip" "$name")
  done
}

package_mac() {
  local app=$temp_dir/image/Sidenote.app arch size
  mkdir -p "$app"/Contents/{MacOS,Resources} "$temp_dir/icon.iconset"
  for arch in amd64 arm64; do
    CGO_ENABLED=1 GOARCH=$arch go build -trimpath -tags production -ldflags "$ldflags" -o "$temp_dir/$arch" .
  done
  lipo -create -output "$app/Contents/MacOS/sidenote" "$temp_dir"/{amd64,arm64}
  for size in 16 32 128 256 512; do
    sips -Z "$size" build/appicon.png --out "$temp_dir/icon.iconset/icon_${size}x$size.png" >/dev/null
    sips -Z $((size * 2)) build/appicon.png --out "$temp_dir/icon.iconset/icon_${size}x$size@2x.png" >/dev/null
  done
  iconutil --convert icns --output "$app/Contents/Resources/iconfile.icns" "$temp_dir/icon.iconset"
  sed "s/{{.Info.ProductVersion}}/$numeric_version/" build/darwin/Info.plist >"$app/Contents/Info.plist"
  cp "$notices" "$app/Contents/Resources"
  codesign --force --sign - "$app" # Apple silicon runs nothing unsigned; this is an ad hoc signature
  ln -s /Applications "$temp_dir/image"
  hdiutil create -quiet -volname Sidenote -srcfolder "$temp_dir/image" -format UDZO "$dist/sidenote_${version}_darwin_universal.dmg"
}

kinds=("${@:2}")
if [ $# = 1 ] && [ "$(uname)" = Darwin ]; then
  kinds=(mac)
elif [ $# = 1 ]; then
  kinds=(linux windows commands)
fi

rm -rf "$dist"
mkdir -p "$dist"
for kind in "${kinds[@]}"; do
  "package_$kind"
done
cp "$notices" "$dist"
cd "$dist"
shasum -a 256 -- * >"$temp_dir/SHA256SUMS"
mv "$temp_dir/SHA256SUMS" .
ls -1
