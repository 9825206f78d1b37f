# SPDX-License-Identifier: MIT
foreach name : ['nvidia', 'rates']
  test_programs += executable(name, name + '.c', kwargs: in_guest)
endforeach
