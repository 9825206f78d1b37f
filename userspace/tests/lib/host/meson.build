# SPDX-License-Identifier: MIT
foreach name : [
  'compare', 'input', 'pacing-cases', 'pacing-fit', 'pacing-modes', 'pacing-properties',
  'pacing-queue', 'pacing-rates', 'pacing-window', 'reporter', 'time', 'timer',
]
  test_programs += executable(name, name + '.c', kwargs: inside_library)
endforeach
