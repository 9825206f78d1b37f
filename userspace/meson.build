# SPDX-License-Identifier: MIT
project('presentstat', 'c',
  version: run_command('sed', '-n', 's/^.define PS_VERSION "\(.*\)"/\\1/p', '../module/version.h',
    check: true).stdout().strip(),
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-DPRESENTSTAT_VERSION="@0@"'.format(meson.project_version()),
  '-Wshadow', '-Wmissing-prototypes', language: 'c')

threads = dependency('threads')
libm = cc.find_library('m')
# Other packages' headers are system headers, so that warnings are about our code only.
libdrm = dependency('libdrm', include_type: 'system')

public_includes = include_directories('include', '../uapi')
userspace_includes = include_directories('.')
datadir = get_option('datadir')
install_libraries = true

subdir('protocols')
subdir('lib')
subdir('helpers')
subdir('cli')
subdir('demos')
subdir('bin')
subdir('examples')
subdir('man')
if get_option('tests')
  subdir('tests')
endif
