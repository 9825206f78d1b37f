# SPDX-License-Identifier: MIT
foreach name : ['displays', 'endings', 'habits', 'pacer', 'statistics']
  test_programs += executable(name, name + '.c', kwargs: on_desk)
endforeach
