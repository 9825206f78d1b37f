# SPDX-License-Identifier: MIT
scdoc = find_program('scdoc', required: get_option('manuals'), native: true)
if not scdoc.found()
  subdir_done()
endif

pages = {
  'presentstat.1': custom_target('presentstat.1.scd', input: '../../docs/reference/command.md',
    output: 'presentstat.1.scd', command: ['awk', '-f', files('command.awk'), '@INPUT@'],
    capture: true),
  'libpresentstat.3': 'libpresentstat.3.scd',
  'presentstat.4': 'presentstat.4.scd',
}
if wayland_client.found()
  pages += {'libpresentstat-wayland.3': 'libpresentstat-wayland.3.scd'}
endif
# One page covers the helpers, and is found under the name of each.
foreach helper : ['relay', 'witness', 'x11', 'xwayland']
  pages += {'presentstat-' + helper + '.1': 'presentstat-xwayland.1.scd'}
endforeach
foreach page, source : pages
  custom_target(page, input: source, output: page, command: scdoc, feed: true, capture: true,
    install: true, install_dir: get_option('mandir') / 'man' + page.split('.')[1])
endforeach

# They keep their places, so that their links hold.
install_data('../../README.md', '../../CHANGELOG.md', install_dir: datadir / 'doc/presentstat')
install_subdir('../../docs', install_dir: datadir / 'doc/presentstat')
