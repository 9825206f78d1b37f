# SPDX-License-Identifier: MIT
foreach name : [
  'compare', 'input', 'pacing-cases', 'pacing-fit', 'pacing-modes', 'pacing-properties',
  'pacing-queue', 'pacing-rates', 'reporter', 'time',
]
  test_programs += executable(name, name + '.c', kwargs: inside_library)
endforeach
