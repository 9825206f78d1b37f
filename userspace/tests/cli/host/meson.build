# SPDX-License-Identifier: MIT
foreach name : [
  'analysis-properties', 'analysis-sent', 'analysis', 'laws', 'lines', 'schedule', 'reader-fuzz', 'text',
  'thresholds', 'top', 'track', 'view-plot', 'views', 'windows', 'desktops', 'causes', 'rules',
]
  test_programs += executable(name, name + '.c', kwargs: inside_command)
endforeach
test_programs += executable('inference', 'inference.c', '../../../helpers/x11/presents.c',
  kwargs: inside_command)
