# SPDX-License-Identifier: MIT
# meson puts a program in the directory of the file that declares it, so all of build/bin is here.

# json-c allocates every key and value, and with libc's malloc that is a quarter of a report's time.
mimalloc = cc.find_library('mimalloc', required: command, disabler: true)
presentstat = executable('presentstat-command', command_main,
  dependencies: [mimalloc, command_objects],
  install: true,
  install_dir: helper_dir,
  install_rpath: get_option('rpath'),
)
if presentstat.found()
  helper = {'include_directories': relay_includes, 'install': true, 'install_dir': helper_dir}
  executable('presentstat-relay', relay_sources, dependencies: [journal, drm_headers], kwargs: helper)
  executable('presentstat-witness', witness_sources, dependencies: drm_headers, kwargs: helper)
  executable('presentstat-x11', x11_sources, dependencies: [journal, drm_headers, xcb], kwargs: helper)

  # These two start in another program's environment, so they load no library. That cannot be had
  # with a sanitizer, or without libc.a.
  static = cc.links('int main(void) { return 0; }', args: ['-fPIE', '-static-pie'], name: 'static PIE')
  static = static and get_option('b_sanitize') == 'none'
  in_front = {
    'c_args': '-fPIE',
    'link_args': static ? ['-static-pie'] : [],
    'dependencies': journal,
    'install': true,
  }
  executable('presentstat', front_sources, kwargs: in_front)
  executable('presentstat-xwayland', xwayland_sources, kwargs: in_front)
  install_data('../completion/presentstat.bash', rename: 'presentstat',
    install_dir: datadir / 'bash-completion/completions')
  install_data('../completion/_presentstat', install_dir: datadir / 'zsh/site-functions')
endif

executable('presentstat-pace', pace_sources, dependencies: [program, in_window])
executable('presentstat-player', player_sources, dependencies: program)

zstd = dependency('libzstd', required: get_option('sender'), disabler: true)
evdi = cc.find_library('evdi', required: get_option('sender'), disabler: true)
alias_target('sender',
  executable('presentstat-sender', sender_sources, dependencies: [program, evdi, zstd]),
  executable('presentstat-receiver', receiver_sources, dependencies: [program, zstd]),
)
