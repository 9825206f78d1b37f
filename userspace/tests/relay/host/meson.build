# SPDX-License-Identifier: MIT
# These have a copy of the relay in which any access out of bounds, and any leak, is fatal.
sanitizers = ['-fsanitize=address,undefined', '-fno-sanitize-recover=all']
checked_relay = static_library('checked-relay', wayland_sources, journal_sources,
  c_args: sanitizers + places,
  include_directories: relay_includes,
  dependencies: drm_headers,
  build_by_default: false,
)
foreach name : ['beat', 'frames', 'fuzz', 'sandbox', 'transport']
  test_programs += executable(name, name + '.c',
    link_args: sanitizers,
    link_with: checked_relay,
    include_directories: [fixture_includes, relay_includes],
    dependencies: cmocka,
    build_by_default: false,
  )
endforeach
test_programs += executable('accounts', 'accounts.c',
  link_args: sanitizers,
  link_with: checked_relay,
  include_directories: [fixture_includes, relay_includes],
  dependencies: [cmocka, command_objects],
  build_by_default: false,
)
test_programs += executable('enclose', '../tools/enclose.c',
  dependencies: [protocols, wayland_client],
  build_by_default: false,
)
test_programs += executable('ask-portal', '../tools/ask-portal.c',
  dependencies: dependency('libsystemd', include_type: 'system'),
  build_by_default: false,
)
