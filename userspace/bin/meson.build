# SPDX-License-Identifier: MIT
# json-c allocates every key and value, and with libc's malloc that is a quarter of a report's time.
mimalloc = cc.find_library('mimalloc', required: command, disabler: true)
presentstat = executable('presentstat', command_main,
  dependencies: [mimalloc, command_objects],
  install: true,
  install_rpath: get_option('rpath'),
)
if presentstat.found()
  # The command finds its helpers beside itself.
  helper = {'include_directories': relay_includes, 'install': true}
  executable('presentstat-relay', relay_sources, dependencies: [journal, drm_headers], kwargs: helper)
  executable('presentstat-witness', witness_sources, dependencies: drm_headers, kwargs: helper)
  executable('presentstat-xwayland', xwayland_sources, dependencies: journal, kwargs: helper)
  executable('presentstat-x11', x11_sources, dependencies: [journal, drm_headers, xcb], kwargs: helper)
  install_data('../completion/presentstat.bash', rename: 'presentstat',
    install_dir: datadir / 'bash-completion/completions')
  install_data('../completion/_presentstat', install_dir: datadir / 'zsh/site-functions')
endif

program = declare_dependency(
  link_with: static_library('common', 'common/canvas.c', 'common/output.c', 'common/program.c',
    'common/screen.c', dependencies: [libpresentstat, libdrm]),
  dependencies: [libpresentstat, libdrm, threads],
)
in_window = []
if wayland_client.found()
  wayland_protocols = dependency('wayland-protocols').get_variable('pkgdatadir')
  scanner = find_program('wayland-scanner')
  xdg_shell_sources = []
  foreach kind, output : {'private-code': 'xdg-shell.c', 'client-header': 'xdg-shell-client.h'}
    xdg_shell_sources += custom_target(output, output: output,
      input: wayland_protocols / 'stable/xdg-shell/xdg-shell.xml',
      command: [scanner, kind, '@INPUT@', '@OUTPUT@'])
  endforeach
  xdg_shell = declare_dependency(sources: xdg_shell_sources, dependencies: libpresentstat_wayland)
  plain_window = declare_dependency(sources: 'pace/window/window.c', dependencies: xdg_shell)
  in_window = declare_dependency(sources: 'pace/window/loop.c', compile_args: '-DWITH_WINDOW',
    dependencies: plain_window)
endif
executable('presentstat-pace', 'pace/game.c', 'pace/main.c', 'pace/options.c',
  dependencies: [program, in_window])
executable('presentstat-player', 'player/detector.c', 'player/main.c', 'player/options.c',
  dependencies: program)

zstd = dependency('libzstd', required: get_option('sender'), disabler: true)
evdi = cc.find_library('evdi', required: get_option('sender'), disabler: true)
alias_target('sender',
  executable('presentstat-sender',
    'sender/display.c',
    'sender/edid.c',
    'sender/framebuffer.c',
    'sender/grabber.c',
    'sender/main.c',
    'sender/monitor.c',
    'sender/options.c',
    'sender/picture.c',
    'sender/pipeline.c',
    'sender/wire.c',
    dependencies: [program, evdi, zstd],
  ),
  executable('presentstat-receiver', 'receiver/frame.c', 'receiver/main.c', 'sender/wire.c',
    dependencies: [program, zstd]),
)
