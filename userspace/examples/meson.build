# SPDX-License-Identifier: MIT
executable('ioctls', 'ioctls.c', include_directories: public_includes)
executable('statistics', 'statistics.c', dependencies: libpresentstat)
if wayland_client.found()
  # A listener has to take arguments that it does not need.
  executable('window', 'wayland/window.c', c_args: '-Wno-unused-parameter',
    dependencies: [libpresentstat_wayland, protocols])
endif
if get_option('tests')
  executable('window-sdl', 'wayland/window-sdl.c',
    dependencies: [libpresentstat_wayland, dependency('sdl2', include_type: 'system')])
endif
