# SPDX-License-Identifier: MIT
foreach name : [
  'handle', 'pacer-observer', 'pacer', 'queue-faults', 'queue-loop', 'queue-sharing',
  'queue-deadlocks', 'queue', 'reports-find', 'reports-library', 'statistics', 'wait',
]
  test_programs += executable(name, name + '.c', kwargs: in_guest)
endforeach

# This test includes the C blocks of the docs, but for those that ../host/embedding.bats runs.
pages = run_command('find', meson.project_source_root() / '../docs', '-name', '*.md',
  '!', '-name', 'embedding.md', check: true)
snippets = custom_target('snippets',
  input: pages.stdout().strip().split('\n'),
  output: 'snippets.h',
  command: ['awk', '-v', 'dir=@OUTDIR@', '-f', files('snippets.awk'), '@INPUT@'],
)
test_programs += executable('docs', 'docs.c', snippets, kwargs: in_guest)

# This test has a copy of the library that is built with ThreadSanitizer.
test_programs += executable('queue-threads', 'queue-threads.c', library_sources,
  c_args: '-fsanitize=thread',
  link_args: '-fsanitize=thread',
  kwargs: in_guest + {'include_directories': [fixture_includes, library_includes]},
)
