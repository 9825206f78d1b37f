# SPDX-License-Identifier: MIT
relay_includes = library_includes
drm_headers = libdrm.partial_dependency(compile_args: true, includes: true)

helper_dir = get_option('prefix') / get_option('libexecdir') / 'presentstat'
bindir = get_option('prefix') / get_option('bindir')
places = []
foreach name, dirs : {'HELPERS': [helper_dir, bindir], 'BINDIR': [bindir, helper_dir]}
  way = run_command('realpath', '-ms', dirs[0], '--relative-to', dirs[1], check: true)
  places += ['-D@0@="@1@"'.format(name, dirs[0]), '-DWAY_TO_@0@="@1@"'.format(name, way.stdout().strip())]
endforeach
journal_sources = files('journal/greeting.c', 'journal/journal.c', 'journal/slices.c',
  'relay/listener.c')
journal = declare_dependency(
  link_with: static_library('journal', journal_sources, 'start.c',
    c_args: places,
    include_directories: userspace_includes),
  include_directories: userspace_includes,
)

# The helpers share the library's clock, and load no library of ours.
helper_clock = files('../common/clock.c')
wayland_sources = helper_clock + files(
  'beat.c',
  'relay/channel.c',
  'relay/client.c',
  'relay/cpu_wait.c',
  'relay/events.c',
  'relay/fence.c',
  'relay/ids.c',
  'relay/link.c',
  'relay/probe.c',
  'relay/requests.c',
  'relay/sandbox.c',
  'relay/surface.c',
)
relay_sources = wayland_sources + files('relay/door.c', 'relay/heirs.c', 'relay/main.c',
  'relay/permissions.c')
witness_sources = helper_clock + files('witness/main.c')
front_sources = files('front/main.c')
xwayland_sources = files('xwayland.c')
x11_sources = helper_clock + files('beat.c', 'x11/ask.c', 'x11/decoration.c', 'x11/main.c', 'x11/owner.c',
  'x11/presenter.c', 'x11/presents.c', 'x11/requests.c', 'x11/server.c', 'x11/tree.c')

xcb = []
foreach name : ['xcb', 'xcb-damage', 'xcb-present', 'xcb-randr', 'xcb-record', 'xcb-res']
  xcb += dependency(name, required: get_option('command'), include_type: 'system', disabler: true)
endforeach
