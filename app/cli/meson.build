json_glib = dependency('json-glib-1.0', include_type: 'system')

# Built into the program itself, since `render` also needs ui/draw.
cli_sources = files(
  'check.c', 'check-json.c', 'check-text.c', 'cli.c', 'deadline.c', 'examples.c', 'json.c', 'options.c',
  'lesson.c', 'render.c', 'sweep.c', 'trace-json.c',
)
