# SPDX-License-Identifier: MIT
program = declare_dependency(
  link_with: static_library('common', 'common/canvas.c', 'common/output.c', 'common/program.c',
    'common/screen.c', dependencies: [libpresentstat, libdrm]),
  include_directories: '.',
  dependencies: [libpresentstat, libdrm, threads],
)
in_window = []
if wayland_client.found()
  plain_window = declare_dependency(sources: 'pace/window/toplevel.c',
    dependencies: [libpresentstat_wayland, protocols])
  in_window = declare_dependency(sources: 'pace/window/loop.c', compile_args: '-DWITH_WINDOW',
    dependencies: plain_window)
endif
pace_sources = files('pace/game.c', 'pace/main.c', 'pace/options.c')
player_sources = files('player/detector.c', 'player/main.c', 'player/options.c')
sender_sources = files('sender/display.c', 'sender/edid.c', 'sender/framebuffer.c', 'sender/grabber.c',
  'sender/main.c', 'sender/monitor.c', 'sender/options.c', 'sender/picture.c', 'sender/pipeline.c',
  'sender/wire.c')
receiver_sources = files('receiver/frame.c', 'receiver/main.c', 'sender/wire.c')
