services:
  arena:
    build:
      network: host
