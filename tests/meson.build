# Each folder lists its tests in these two, and they are registered below. All of them speak TAP,
# so that every case is counted.
#
#   c_tests += {'unit/input': executable('test-input', 'test-input.c', dependencies: setup_dep)}
#   python_tests += {'cli/check': files('test_check.py')}
#
# The part before the slash is the suite: `scripts/test --suite unit`.
c_tests = {}
python_tests = {}

subdir('cli')
subdir('unit')
subdir('document')
subdir('picture')
subdir('fuzz')
subdir('stress')
subdir('teach')
subdir('engine')
subdir('cuda')
subdir('kernels')
subdir('layers')
subdir('host')
subdir('gui')

test_environment = {
  'G_TEST_SRCDIR': meson.project_source_root(),
  'PYTHONDONTWRITEBYTECODE': '1',
  'UPSWEEP': meson.project_build_root() / 'upsweep',
  'UPSWEEP_WORKER': meson.project_build_root() / 'upsweep-worker',
  'XDG_CACHE_HOME': meson.project_build_root() / 'test-cache',
}

# Python is left out of this: libatspi warns in it of a cache that GTK 4.8 doesn't serve. The tests
# of the window make the window's own warnings fatal.
c_environment = test_environment + {'G_DEBUG': 'fatal-warnings'}

foreach name, program : c_tests
  # A suppression of GLib's test folders needs whole stacks, which are slow to take.
  stacks = name.startswith('document/') ? {'ASAN_OPTIONS': 'fast_unwind_on_malloc=0'} : {}
  test(
    name.split('/')[1], program,
    args: ['--tap', '--keep-going'],
    suite: [name.split('/')[0], 'c'],
    protocol: 'tap', env: c_environment + stacks, depends: programs, timeout: 300,
  )
endforeach

# Debian's own Python is the one that sees Debian's pytest and pyatspi.
python = find_program('/usr/bin/python3', 'python3', required: false, disabler: true)
# A plain scripts/test leaves these out, to stay under three minutes.
long_tests = ['gui/lecture', 'host/as-written']
foreach name, file : python_tests
  test(
    name.split('/')[1], python,
    args: ['-m', 'pytest', '-p', 'no:terminal', '-p', 'no:cacheprovider', '--tap', file],
    suite: [name.split('/')[0], 'python'] + (name in long_tests ? ['long'] : []),
    protocol: 'tap', env: test_environment, depends: programs, timeout: 600,
  )
endforeach
