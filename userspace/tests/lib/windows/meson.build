# SPDX-License-Identifier: MIT
foreach name : ['displays', 'endings', 'habits', 'pacer', 'rates', 'statistics']
  test_programs += executable(name, name + '.c', kwargs: on_desk)
endforeach
test_programs += executable('vulkan', 'vulkan.c', kwargs: on_desk + {
  'dependencies': on_desk['dependencies'] + dependency('vulkan', include_type: 'system'),
})
test_programs += executable('statements', 'statements.c', 'screen.c', kwargs: on_desk)
