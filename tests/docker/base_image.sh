#!/usr/bin/env bash
# base_image.sh TAG: makes a stand-in for debian:bookworm-slim, with this machine's package settings.
set -euo pipefail
tree=$(mktemp -d)
trap 'rm -rf --one-file-system "$tree"' EXIT
chmod 755 "$tree"
debootstrap --variant=minbase bookworm "$tree"

# As in Debian's image: no manuals or translations, no kept downloads, and no service started.
for folder in doc info locale man; do
  echo "path-exclude /usr/share/$folder/*"
  find "$tree/usr/share/$folder" ! -type d ! -name copyright -delete
done >"$tree/etc/dpkg/dpkg.cfg.d/slim"
printf '%s\n' 'path-include /usr/share/doc/*/copyright' force-unsafe-io >>"$tree/etc/dpkg/dpkg.cfg.d/slim"
cat >"$tree/etc/apt/apt.conf.d/slim" <<'END'
DPkg::Post-Invoke { "rm -f /var/cache/apt/archives/*.deb"; };
Dir::Cache::pkgcache "";
Dir::Cache::srcpkgcache "";
Acquire::Languages "none";
END
printf '#!/bin/sh\nexit 101\n' >"$tree/usr/sbin/policy-rc.d"
chmod +x "$tree/usr/sbin/policy-rc.d"
find "$tree"/var/{cache/apt,lib/apt/lists,log} -type f -delete

apt-config dump --no-empty Acquire::{http,https,Check-Date,Check-Valid-Until} >"$tree/etc/apt/apt.conf.d/machine"
rm "$tree/etc/apt/sources.list"
for setting in /etc/apt/sources.list{,.d/debian.sources} /etc/pip.conf /usr/local/share/ca-certificates; do
  if [[ -e $setting ]]; then cp -rL --parents "$setting" "$tree"; fi
done

tar -c -C "$tree" . | docker import --change 'CMD ["bash"]' - "$1"
