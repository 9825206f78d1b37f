# SPDX-License-Identifier: MIT
library_sources = files(
  '../common/clock.c',
  'card/cards.c',
  'card/compare.c',
  'card/d3d.c',
  'card/drm.c',
  'card/error.c',
  'card/estimate.c',
  'card/handle.c',
  'card/records.c',
  'card/sample.c',
  'card/vblank.c',
  'kms/commit.c',
  'kms/display.c',
  'kms/engine.c',
  'kms/fork.c',
  'kms/loop.c',
  'kms/pacer.c',
  'kms/pending.c',
  'kms/plane.c',
  'kms/present.c',
  'kms/queue.c',
  'kms/deadlock.c',
  'kms/thread.c',
  'kms/wake.c',
  'pacing/calls.c',
  'pacing/chain.c',
  'pacing/fit.c',
  'pacing/grid.c',
  'pacing/interval.c',
  'pacing/latch.c',
  'pacing/lead.c',
  'pacing/load.c',
  'pacing/pacer.c',
  'pacing/plan.c',
  'pacing/queue.c',
  'pacing/recovery.c',
  'pacing/variable.c',
  'reporter/draft.c',
  'reporter/find.c',
  'reporter/reporter.c',
  'timer.c',
  'version.c',
)
library_includes = [public_includes, userspace_includes, include_directories('.')]

# The tarball of the libraries alone uses this file too. As a subproject, it builds only what is used.
public = {'install': install_libraries, 'build_by_default': install_libraries}

library_objects = static_library('presentstat-objects', library_sources,
  include_directories: library_includes,
  dependencies: [libdrm, threads],
  pic: true,
  build_by_default: false,
)
library = shared_library('presentstat',
  link_whole: library_objects,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'libpresentstat.map',
  link_depends: 'libpresentstat.map',
  include_directories: public_includes,
  version: meson.project_version(),
  soversion: 0,
  kwargs: public,
)
libpresentstat = declare_dependency(link_with: library, include_directories: public_includes)

window_sources = files('wayland/connection.c', 'wayland/feed.c', 'wayland/frames.c',
  'wayland/pacer.c', 'wayland/place.c', 'wayland/present.c', 'wayland/queue.c',
  'wayland/statistics.c', 'wayland/wait.c')
# It takes the state machines from the archive, and all that is public from libpresentstat.
window_library = shared_library('presentstat-wayland', window_sources,
  link_with: [library, library_objects],
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'wayland/libpresentstat-wayland.map',
  link_depends: 'wayland/libpresentstat-wayland.map',
  include_directories: library_includes,
  dependencies: [protocols, wayland_client, threads],
  version: meson.project_version(),
  soversion: 0,
  install_rpath: get_option('rpath'),
  kwargs: public,
)
libpresentstat_wayland = declare_dependency(link_with: window_library,
  dependencies: [libpresentstat, wayland_client])

private_names = custom_target('private-names.h', output: 'private-names.h', capture: true,
  input: [library_sources, window_sources, protocol_sources],
  command: [find_program('private-names'), '@INPUT@'],
)
archive = public + {
  # With the header's full path, ninja would see a change to it one build late.
  # Only the compiler that wrote them can link objects that were built for link-time optimisation.
  'c_args': ['-include', 'private-names.h', '-fno-lto'],
  'include_directories': library_includes,
  'pic': true,
}
library_archive = static_library('presentstat', library_sources, private_names,
  dependencies: [libdrm, threads],
  kwargs: archive,
)
window_archive = static_library('presentstat-wayland', window_sources, private_names,
  protocol_sources, protocol_headers,
  dependencies: [wayland_client, threads],
  kwargs: archive,
)
alias_target('library', library, library_archive)

if not install_libraries
  subdir_done()
endif
install_headers('../include/presentstat.h', '../include/presentstat-pacer.h',
  '../include/presentstat-queue.h', '../include/presentstat-reporter.h',
  '../include/presentstat-version.h')
install_headers('../../uapi/linux/presentstat.h', subdir: 'linux')
import('pkgconfig').generate(library,
  description: 'Present statistics, frame pacing and frame reports for DRM displays',
  # Not as a requirement, for which users of the shared library would need libdrm's headers too.
  libraries_private: ['-ldrm', '-pthread'],
)
if window_library.found()
  install_headers('../include/presentstat-wayland.h')
  import('pkgconfig').generate(window_library,
    description: 'Present statistics and frame pacing for Wayland windows',
    requires: ['presentstat', 'wayland-client'],
  )
endif
