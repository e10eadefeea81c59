# One library a layer, so that a wrong-way dependency fails to link.
app_include = include_directories('.')

subdir('trace')
subdir('setup')
subdir('document')
subdir('compile')
subdir('device')
subdir('host')
subdir('engine')
subdir('worker')
subdir('story')
subdir('advice')
subdir('cli')
