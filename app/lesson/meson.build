lesson_dep = declare_dependency(
  link_with: static_library(
    'lesson', 'key-lines.c', 'lesson.c', 'parse.c', lesson_resources,
    include_directories: include_directories('../..'),
    dependencies: [predict_dep, setup_dep],
  ),
  dependencies: [predict_dep, setup_dep],
)
