gpu_model_resources = gnome.compile_resources(
  'gpu-model-resources', 'gpu-models.gresource.xml', c_name: 'gpu_models',
)

setup_dep = declare_dependency(
  link_with: static_library(
    'setup',
    'example.c', 'expression.c', 'gpu-model.c', 'host-setup.c', 'input.c', 'number-list.c',
    'saved-setup.c', 'setup.c', 'setup-text.c', 'text-file.c', 'typography.c',
    example_resources, gpu_model_resources,
    include_directories: include_directories('../..'),
    dependencies: trace_dep,
  ),
  dependencies: trace_dep,
)
