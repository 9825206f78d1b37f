# SPDX-License-Identifier: MIT
scdoc = find_program('scdoc', required: get_option('manuals'), native: true)
if not scdoc.found()
  subdir_done()
endif

pages = ['presentstat.1', 'libpresentstat.3', 'presentstat.4']
if wayland_client.found()
  pages += 'libpresentstat-wayland.3'
endif
foreach page : pages
  custom_target(page, input: page + '.scd', output: page, command: scdoc, feed: true, capture: true,
    install: true, install_dir: get_option('mandir') / 'man' + page.split('.')[1])
endforeach
# One page covers the three helpers, and is found under the name of each.
foreach page : ['presentstat-relay.1', 'presentstat-witness.1', 'presentstat-x11.1',
  'presentstat-xwayland.1']
  custom_target(page, input: 'presentstat-xwayland.1.scd', output: page, command: scdoc, feed: true,
    capture: true, install: true, install_dir: get_option('mandir') / 'man1')
endforeach
install_subdir('../../docs', strip_directory: true, install_dir: datadir / 'doc/presentstat')
