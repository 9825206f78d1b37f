# SPDX-License-Identifier: MIT
foreach name : [
  'cost', 'meter', 'neighbours', 'origins', 'watchers',
]
  test_programs += executable(name, name + '.c', kwargs: in_guest)
endforeach
test_programs += executable('pacing', 'pacing.c', kwargs: inside_library)
test_programs += executable('window-pacing', 'window-pacing.c', kwargs: on_desk)
test_programs += executable('copier', 'copier.c', kwargs: on_desk)
