# One library for each group, with its own include root. A group can include only the groups that
# it depends on, so a wrong include, or GTK or LLVM in the wrong place, does not compile.
subdir('common')
subdir('worker')
subdir('client')
subdir('cli')
