document_dep = declare_dependency(
  link_with: static_library(
    'document',
    'document.c', 'draft.c', 'guesses.c', 'history.c',
    dependencies: setup_dep,
  ),
  dependencies: setup_dep,
)
