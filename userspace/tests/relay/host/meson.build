# SPDX-License-Identifier: MIT
# These have a copy of the relay in which any access out of bounds, and any leak, is fatal.
sanitizers = ['-fsanitize=address,undefined', '-fno-sanitize-recover=all']
checked_relay = static_library('checked-relay', wayland_sources, '../../../helpers/journal/journal.c',
  c_args: sanitizers,
  include_directories: relay_includes,
  dependencies: drm_headers,
  build_by_default: false,
)
foreach name : ['frames', 'fuzz', 'transport']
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
