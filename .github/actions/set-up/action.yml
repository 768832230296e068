name: Set up
description: Installs the oldest Node that Parlor supports, its packages, and on Linux the sandbox.

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v6
      with:
        node-version: 20
        cache: npm
    # Ubuntu keeps user namespaces from programs without an AppArmor profile. Bubblewrap and Electron both need them.
    - if: runner.os == 'Linux'
      shell: bash
      run: |
        sudo apt-get update -qq
        sudo apt-get install -y -qq bubblewrap xvfb
        sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
    - run: npm ci
      shell: bash
