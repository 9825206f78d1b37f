# SPDX-License-Identifier: MIT
relay_includes = library_includes
drm_headers = libdrm.partial_dependency(compile_args: true, includes: true)

helper_dir = get_option('prefix') / get_option('libexecdir') / 'presentstat'
from_bindir = run_command('realpath', '-ms', helper_dir,
  '--relative-to', get_option('prefix') / get_option('bindir'), check: true).stdout().strip()
journal = declare_dependency(
  link_with: static_library('journal', 'journal/greeting.c', 'journal/journal.c', 'start.c',
    c_args: ['-DHELPERS="@0@"'.format(helper_dir), '-DHELPERS_FROM_BINDIR="@0@"'.format(from_bindir)],
    include_directories: userspace_includes),
  include_directories: userspace_includes,
)

# The helpers share the library's clock, and load no library of ours.
helper_clock = files('../common/clock.c')
wayland_sources = helper_clock + files(
  'relay/channel.c',
  'relay/client.c',
  'relay/cpu_wait.c',
  'relay/events.c',
  'relay/fence.c',
  'relay/ids.c',
  'relay/link.c',
  'relay/probe.c',
  'relay/requests.c',
  'relay/surface.c',
)
relay_sources = wayland_sources + files('relay/heirs.c', 'relay/listener.c', 'relay/main.c')
witness_sources = helper_clock + files('witness/main.c')
xwayland_sources = files('xwayland.c')
x11_sources = helper_clock + files('x11/ask.c', 'x11/main.c', 'x11/tree.c')

xcb = []
foreach name : ['xcb', 'xcb-present', 'xcb-randr', 'xcb-res']
  xcb += dependency(name, required: get_option('command'), include_type: 'system', disabler: true)
endforeach
