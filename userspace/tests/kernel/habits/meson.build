# SPDX-License-Identifier: MIT
foreach name : [
  'completions', 'devices', 'exact', 'legacy', 'probes', 'quirks', 'vblanks',
]
  test_programs += executable(name, name + '.c', kwargs: in_guest)
endforeach
