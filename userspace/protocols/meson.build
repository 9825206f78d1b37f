# SPDX-License-Identifier: MIT
wayland_client = dependency('wayland-client', required: get_option('wayland'), include_type: 'system',
  disabler: true)
wayland_protocols = dependency('wayland-protocols', required: get_option('wayland'))
scanner = find_program('wayland-scanner', required: get_option('wayland'), native: true)
protocol_sources = []
protocol_headers = []
if not (wayland_client.found() and wayland_protocols.found() and scanner.found())
  wayland_client = disabler()
  protocols = disabler()
  subdir_done()
endif

packaged = wayland_protocols.get_variable('pkgdatadir')
# Those that are kept here are not in Ubuntu 22.04's wayland-protocols.
foreach name, xml : {
  'xdg-shell': packaged / 'stable/xdg-shell/xdg-shell.xml',
  'presentation': packaged / 'stable/presentation-time/presentation-time.xml',
  'dmabuf': packaged / 'unstable/linux-dmabuf/linux-dmabuf-unstable-v1.xml',
  'explicit-sync': 'linux-drm-syncobj-v1.xml',
  'tearing': 'tearing-control-v1.xml',
  'fifo': 'fifo-v1.xml',
  'commit-timing': 'commit-timing-v1.xml',
  'security-context': 'security-context-v1.xml',
  'gamescope': 'gamescope-swapchain.xml',
}
  protocol_sources += custom_target(name + '.c', input: xml, output: name + '.c',
    command: [scanner, 'private-code', '@INPUT@', '@OUTPUT@'])
  foreach side : ['client', 'server']
    header = '@0@-@1@.h'.format(name, side)
    protocol_headers += custom_target(header, input: xml, output: header,
      command: [scanner, side + '-header', '@INPUT@', '@OUTPUT@'])
  endforeach
endforeach
protocols = declare_dependency(sources: protocol_headers,
  link_with: static_library('protocols', protocol_sources, pic: true, build_by_default: false,
    dependencies: wayland_client.partial_dependency(compile_args: true, includes: true)))
