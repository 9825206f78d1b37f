# SPDX-License-Identifier: MIT
wayland_client = dependency('wayland-client', required: get_option('wayland'), include_type: 'system',
  disabler: true)
window_sources = files('connection.c', 'display.c', 'frames.c', 'pacer.c', 'protocols.c', 'wait.c',
  'window.c')
