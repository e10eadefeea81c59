predict_dep = declare_dependency(
  link_with: static_library('predict', 'fault.c', 'question.c', dependencies: story_dep),
  dependencies: story_dep,
)
