# SPDX-License-Identifier: MIT
foreach name : [
  'access', 'cards', 'commits', 'cpu-times', 'crowds', 'crtcs', 'damage', 'epochs', 'exact',
  'fbdev', 'fences', 'latency', 'overrun', 'planes', 'process', 'read', 'refusals', 'reports-abi',
  'reports-rights', 'reports-ring', 'revocation', 'stats', 'streams', 'unplug', 'waits',
]
  test_programs += executable(name, name + '.c', kwargs: in_guest)
endforeach

# It has libc only. Without gcc-multilib, which conflicts with cross compilers, Debian's <asm/*.h>
# are in the 64-bit include directory alone.
test_programs += executable('reports-abi32', 'reports-abi32.c',
  c_args: ['-m32', '-idirafter', '/usr/include/x86_64-linux-gnu'],
  link_args: '-m32',
  dependencies: libdrm.partial_dependency(compile_args: true),
  include_directories: [public_includes, fixture_includes],
  build_by_default: false,
)
