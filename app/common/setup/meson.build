gpu_model_resources = gnome.compile_resources(
  'gpu-model-resources', 'gpu-models.gresource.xml', c_name: 'gpu_models',
)
