#!/usr/bin/env bash
# The site is the last part of a server to start. Bash asks it, as the image has no HTTP client.
set -euo pipefail
exec 3<>/dev/tcp/127.0.0.1/7080
printf 'HEAD /metrics HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n' >&3
read -r _ status _ <&3
[[ $status == 200 ]]
