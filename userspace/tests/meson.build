# SPDX-License-Identifier: MIT
# scripts/test runs these. A directory's name says where: on the host, or in which kind of guest.
test_programs = []

subdir('fixtures')
subdir('kernel/guest')
subdir('kernel/habits')
subdir('kernel/stress')
subdir('lib/host')
subdir('lib/guest')
subdir('lib/habits')
subdir('lib/windows')
subdir('cli/host')
subdir('cli/habits')
subdir('relay/host')
subdir('system/bench')

alias_target('test-programs', test_programs)
