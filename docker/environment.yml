# What the image takes from conda-forge: the libraries that face the network. The rest is Debian's.
channels:
  - conda-forge
dependencies:
  - c-ares=1.34.8
  - libabseil=20260526.0
  - libgcc=16.2.0
  - libgrpc=1.83.1
  - libprotobuf=7.35.1
  - libstdcxx=16.2.0
  - libzlib=1.3.2
  - openssl=3.6.5
  - re2=2025.11.05
